"""Progress bars, on standard error so that they never mix with results."""

import sys
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")


def progress_bar(description: str, unit: str, total: int | None = None) -> "tqdm[Any]":
    """Appears only once the work has taken a second."""
    seconds = 0.2 if sys.stderr.isatty() else 10  # A log keeps every update.
    return tqdm(desc=description, unit=f" {unit}", total=total, delay=1, mininterval=seconds)


def progress(
    items: Collection[_Item], description: str, unit: str = "questions"
) -> Iterator[_Item]:
    with progress_bar(description, unit, len(items)) as bar:
        for item in items:
            yield item
            bar.update()
