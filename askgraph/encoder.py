"""The sentence encoder: all-MiniLM-L6-v2, quantised, on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from askgraph import settings
from askgraph.errors import AskgraphError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
DIMENSIONS = 384
_MAX_TOKENS = 128
_BATCH_SIZE = 32


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        options = onnxruntime.SessionOptions()
        # A question is too short to gain from threads, and spinning ones starve the search.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(folder / MODEL_FILE), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise AskgraphError(
                f"The sentence encoder in {folder} cannot be read ({error}). The folder must hold "
                f"{MODEL_FILE} and {TOKENIZER_FILE} from {REPOSITORY}; a downloaded copy is "
                "fetched again if you delete it."
            ) from error
        self._piece_count = lru_cache(5000)(lambda word: len(self._tokenizer.encode(word).ids) - 2)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text, so that a dot product is a cosine."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = sorted(range(len(tokens)), key=lambda index: len(tokens[index]))
        vectors = np.empty((len(tokens), DIMENSIONS), np.float32)
        for start in range(0, len(tokens), _BATCH_SIZE):
            batch = by_length[start : start + _BATCH_SIZE]
            vectors[batch] = _pooled(self._pieces([tokens[index] for index in batch]))
        return vectors

    def read(self, text: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The text's unit vector, and the vector of each of its words in their context."""
        (pieces,) = self._pieces([self._tokenizer.encode(text).ids])
        starts = np.cumsum([1, *map(self._piece_count, text.split())])[:-1]
        return _pooled(pieces), pieces[starts.clip(max=len(pieces) - 1)]

    def _pieces(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        """By [text, word piece]; zero beyond the end of a text."""
        lengths = np.array([len(row) for row in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(tokens)
        inputs = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        pieces: NDArray[np.float32] = self._session.run(None, inputs)[0] * mask[:, :, None]
        return pieces


def _pooled(pieces: NDArray[np.float32]) -> NDArray[np.float32]:
    sums = pieces.sum(axis=-2)  # The sum and the mean point the same way.
    vectors: NDArray[np.float32] = sums / np.linalg.norm(sums, axis=-1, keepdims=True)
    return vectors


def load_encoder() -> Encoder:
    """The shared encoder, downloaded if this is its first use."""
    return _encoder_in(settings.encoder_folder() or _downloaded(settings.home() / "encoder"))


_encoder_in = cache(Encoder)


def _downloaded(folder: Path) -> Path:
    for name in (TOKENIZER_FILE, MODEL_FILE):
        if not (folder / name).exists():
            _download(name, folder)
    return folder


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download  # Slow to import, and needed only once.

    try:
        hf_hub_download(REPOSITORY, name, local_dir=folder)
    except Exception as error:  # The hub's own classes, its HTTP client's, or OSError.
        cause = str(error).strip().partition("\n")[0]
        raise AskgraphError(
            f"The sentence encoder ({REPOSITORY}, 23 MB) could not be downloaded: {cause} "
            "Run `askgraph prepare` with a network, or set ASKGRAPH_ENCODER to a folder that "
            f"holds its {MODEL_FILE} and {TOKENIZER_FILE}."
        ) from error
