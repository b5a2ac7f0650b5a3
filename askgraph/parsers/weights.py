"""Lists of names as arrays, so that they can be stored beside weights without pickle."""

from collections.abc import Sequence

import numpy as np


def pack(texts: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def unpack(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []
