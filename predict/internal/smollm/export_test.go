package smollm

// BytesOf reads a token's name in a tokenizer.json.
var BytesOf = bytesOf
