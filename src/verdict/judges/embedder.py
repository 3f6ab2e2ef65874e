"""Sentence vectors from an ONNX model, downloaded on first use."""

import hashlib
import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

# Both are read at import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from verdict.core.errors import Unavailable
from verdict.core.text import one_line

Vectors = NDArray[np.float32]

WINDOW = 254
"""Tokens between the two markers. Sentence models are trained on about this many."""
BATCH_TOKENS = 1024
READABLE_SHARE = 2 / 3


class Embedder:
    def __init__(self, model: str) -> None:
        weights, vocabulary = _files(model)
        with weights.open("rb") as file:
            hasher = hashlib.file_digest(file, "sha256")
        hasher.update(vocabulary.read_bytes())
        self.name = f"{Path(model).name}@{hasher.hexdigest()[:12]}"
        try:
            self._tokenizer = Tokenizer.from_file(vocabulary).compile()
            self._session = onnxruntime.InferenceSession(str(weights), providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise Unavailable(f"The local model {model} cannot be loaded: {one_line(str(error))}") from None
        self._input_names = [each.name for each in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors. A long text is the mean over all its windows, so nothing is cut."""
        encodings = self._tokenizer.encode_batch(list(texts), padding=None, truncation=None)
        windows = [(row, window) for row, each in enumerate(encodings) for window in _windows(each.ids)]
        windows.sort(key=lambda entry: len(entry[1]))
        sums: Vectors | None = None
        # Windows of one length need no padding, so an answer does not depend on its batch.
        for length, same in groupby(windows, key=lambda entry: len(entry[1])):
            group, size = list(same), max(1, BATCH_TOKENS // length)
            for start in range(0, len(group), size):
                rows, ids = zip(*group[start : start + size], strict=True)
                pooled = self._run(np.array(ids, dtype=np.int64))
                sums = np.zeros((len(texts), pooled.shape[1]), np.float32) if sums is None else sums
                np.add.at(sums, list(rows), pooled)
        assert sums is not None
        return unit(sums)

    def can_read(self, text: str) -> bool:
        """Words outside the vocabulary all become one token, so texts made of them would all mean the same."""
        if text.isascii():
            return True
        (encoding,) = self._tokenizer.encode_batch([text], padding=None, truncation=None)
        read, letters = (sum(map(str.isalnum, each)) for each in (self._tokenizer.decode(encoding.ids), text))
        return read > 0 and read >= READABLE_SHARE * letters

    def _run(self, ids: NDArray[np.int64]) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens: Vectors = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        return np.asarray(tokens.sum(axis=1))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def _windows(ids: list[int]) -> list[list[int]]:
    first, *inner, last = ids
    return [[first, *inner[start : start + WINDOW], last] for start in range(0, max(1, len(inner)), WINDOW)]


def _files(model: str) -> tuple[Path, Path]:
    folder = Path(model)
    if not folder.is_dir():
        return _from_hub(model, "onnx/model.onnx"), _from_hub(model, "tokenizer.json")
    weights = next(
        (path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.is_file()), None
    )
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise Unavailable(
            f"{folder} holds no local model", hint="It needs tokenizer.json and onnx/model.onnx."
        )
    return weights, folder / "tokenizer.json"


def _from_hub(model: str, filename: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, filename)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, filename))
    except Exception as error:  # The hub's errors derive from OSError, ValueError and its HTTP client's.
        raise Unavailable(
            f"The local model {model} could not be downloaded: {one_line(str(error))}",
            hint="Check the name and the network, or name a folder that holds it: --model local:FOLDER.",
        ) from None
