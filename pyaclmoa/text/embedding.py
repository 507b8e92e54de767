"""Sentence embeddings from a small model in ONNX form, which needs no PyTorch."""

import json
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyaclmoa.checks import require_extra
from pyaclmoa.progress import progress_bar
from pyaclmoa.text import DEFAULT_MODEL

MOST_TOKENS = 256
# The quantised form comes first: it is a quarter of the size and three times as fast.
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"


class Embedder:
    def __init__(self, model: str) -> None:
        require_extra("Embedding", "embed", "onnxruntime", "tokenizers", "huggingface_hub")
        import onnxruntime
        import tokenizers

        network, tokenizer, pooling = _files(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a class of its own for a bad file.
            reason = str(error).splitlines()[0]
            raise OSError(
                f"The model {model} cannot be loaded ({reason}): fetch it again."
            ) from error
        self._truncation = tokenizers.Truncation(max_length=MOST_TOKENS)
        self._inputs = [each.name for each in self._session.get_inputs()]
        settings = json.loads(pooling.read_text("utf-8")) if pooling else {}
        self._first_token_only = settings.get("pooling_mode_cls_token", False)

    def embed(self, texts: Sequence[str], progress: bool = True) -> NDArray[np.float32]:
        """A vector of length 1 for each text."""
        vectors = dict.fromkeys(texts)
        with (
            ThreadPoolExecutor(os.cpu_count(), "pyaclmoa-embed") as pool,
            progress_bar("embedding", len(vectors), progress) as advance,
        ):
            for text, vector in zip(vectors, pool.map(self._embed_one, vectors), strict=True):
                vectors[text] = vector
                advance(1)
        return np.array([vectors[text] for text in texts], np.float32)

    def _embed_one(self, text: str) -> NDArray[np.float32]:
        # A quantised network scales by its whole batch, so a text's vector would depend on others.
        whole = text.encode(errors="replace").decode()
        ids = np.array(
            [self._tokenizer.encode(whole, padding=None, truncation=self._truncation).ids]
        )
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        inputs = {
            name: given.get(name, np.zeros_like(ids)).astype(np.int64) for name in self._inputs
        }
        tokens = np.atleast_2d(self._session.run(None, inputs)[0][0])
        vector: NDArray[np.float32] = tokens[0] if self._first_token_only else tokens.mean(axis=0)
        return vector / np.float32(np.linalg.norm(vector) or 1)


embedder = lru_cache(2)(Embedder)


def _files(model: str) -> tuple[Path, Path, Path | None]:
    """A model's network, tokenizer and pooling settings. Only if they are absent is it fetched."""
    for find in (_in_cache, _downloaded) if _HUB_NAME.fullmatch(model) else (_in_folder,):
        network = next(filter(None, (find(model, name) for name in _NETWORKS)), None)
        if network and (tokenizer := find(model, _TOKENIZER)):
            return network, tokenizer, find(model, _POOLING)
    raise OSError(
        f"The model {model} was not found, or lacks {_TOKENIZER} or {_NETWORKS[1]}: check the "
        f"connection, or give a folder or a model in ONNX form, such as {DEFAULT_MODEL}."
    )


def _in_folder(model: str, name: str) -> Path | None:
    return path if (path := Path(model, name)).is_file() else None


def _in_cache(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(model, name)
    return Path(path) if isinstance(path, str) else None


def _downloaded(model: str, name: str) -> Path | None:
    from huggingface_hub import errors, hf_hub_download

    if name == _NETWORKS[0]:
        print(f"Downloading {model} from huggingface.co. It is kept for later.", file=sys.stderr)
    try:
        return Path(hf_hub_download(model, name))
    except errors.EntryNotFoundError, errors.HfHubHTTPError, errors.HFValidationError:
        return None
