"""The floor for the local judge: embed every case in sorted batches, and nothing else."""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
tokenizer = Tokenizer.from_file(try_to_load_from_cache(MODEL, "tokenizer.json")).compile()
session = onnxruntime.InferenceSession(try_to_load_from_cache(MODEL, "onnx/model.onnx"))
texts = [json.loads(line)["input"] for line in Path(sys.argv[1]).read_text().splitlines()]
encoded = sorted((each.ids for each in tokenizer.encode_batch(texts, padding=None, truncation=None)), key=len)
for start in range(0, len(encoded), 32):
    batch = encoded[start : start + 32]
    ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
    mask = (ids > 0).astype(np.int64)
    tokens = session.run(
        None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    )[0]
    (tokens * mask[..., None]).sum(axis=1)
