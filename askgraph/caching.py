"""A cached property for values that may take seconds, in objects that each belong to one person."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class unlocked_property(cached_property[T]):
    """Python 3.11 gives a `cached_property` one lock for all instances, so each waits for all."""

    def __init__(self, func: Callable[[Any], T]) -> None:
        super().__init__(func)
        self.lock = nullcontext()
