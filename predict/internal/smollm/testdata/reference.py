"""Prints what the reference implementation makes of sentences.json, for reference_test.go.

It needs torch, transformers and tokenizers. The tiny model's files come from `go test -run Reference -publish FOLDER`.

    python reference.py SMOLLM2_FOLDER > real.jsonl
    python reference.py TINY_FOLDER 4 > tiny.jsonl    # only the first 4 sentences
"""

import json
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaForCausalLM

folder = Path(sys.argv[1])
published = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
if "pre_tokenizer" in published:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
else:
    merges = [tuple(pair.split(" ")) for pair in published["model"]["merges"]]
    tokenizer = Tokenizer(models.BPE(published["model"]["vocab"], merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
model = LlamaForCausalLM.from_pretrained(folder, dtype=torch.float32)

sentences = json.loads(Path(__file__).with_name("sentences.json").read_text(encoding="utf-8"))
for text in sentences[: int(sys.argv[2]) if len(sys.argv) > 2 else None]:
    encoded = tokenizer.encode(text)
    with torch.no_grad():
        logits = model(torch.tensor([[0, *encoded.ids]])).logits[0, :-1]
    logs = logits.log_softmax(-1)
    figures = {
        "text": text,
        "tokens": encoded.tokens,
        "logs": [round(logs[i, token].item(), 3) for i, token in enumerate(encoded.ids)],
        "best": [round(row.max().item(), 3) for row in logs],
    }
    print(json.dumps(figures, ensure_ascii=False, separators=(",", ":")))
