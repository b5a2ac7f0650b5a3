"""Progress bars, on standard error so that they never mix with results."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(description: str, unit: str, total: int | None = None) -> "tqdm[Any]":
    """Appears only once the work has taken a second."""
    seconds = 0.2 if sys.stderr.isatty() else 10  # A log keeps every update.
    return tqdm(desc=description, unit=f" {unit}", total=total, delay=1, mininterval=seconds)
