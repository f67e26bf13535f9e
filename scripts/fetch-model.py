"""Puts a small instruction model in a folder as a GGUF file and prints its path. local-model runs this."""

import json
import struct
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

QWEN = ("Qwen/Qwen2.5-0.5B-Instruct-GGUF", "qwen2.5-0.5b-instruct-q8_0.gguf")
SMOL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def read_json(name):
    return json.loads(Path(hf_hub_download(SMOL, name)).read_text(encoding="utf-8"))


def tensors():
    """Yields SmolLM2's weights as float32. They are stored as bfloat16, which numpy and so safetensors cannot read."""
    data = np.memmap(hf_hub_download(SMOL, "model.safetensors"), mode="r")
    start = 8 + struct.unpack("<Q", data[:8])[0]
    header = json.loads(bytes(data[8:start]))
    header.pop("__metadata__", None)
    for name, about in header.items():
        first, last = about["data_offsets"]
        values = gguf.dequantize(data[start + first : start + last], gguf.GGMLQuantizationType[about["dtype"]])
        yield name, values.reshape(about["shape"])


def interleave(weights, heads):
    """Reorders each head's rows from two halves to pairs, which is how llama.cpp rotates them."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))

    tokenizer = read_json("tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def convert_smol(path):
    config = read_json("config.json")
    partial = path.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    describe(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors():
        if name.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return partial.replace(path)


def main():
    folder = Path(sys.argv[1])
    try:
        print(hf_hub_download(*QWEN, local_dir=folder))
    except (HfHubHTTPError, LocalEntryNotFoundError):
        print(f"{QWEN[0]} could not be downloaded, so converting {SMOL}.", file=sys.stderr)
        print(convert_smol(folder / "smollm2-360m-instruct-q8_0.gguf"))


if __name__ == "__main__":
    main()
