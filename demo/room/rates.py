"""Counts how often each person does something."""

import time
from collections import deque
from collections.abc import Hashable
from threading import Lock


class RateLimit:
    """At most `most` times in any `seconds`, for each key.

    >>> limit = RateLimit(2, 60)
    >>> [limit.allows(name) for name in ("a", "a", "a", "b")]
    [True, True, False, True]
    """

    def __init__(self, most: int, seconds: float) -> None:
        self.most, self.seconds = most, seconds
        self._recent: deque[tuple[float, Hashable]] = deque()
        self._lock = Lock()

    def allows(self, key: Hashable) -> bool:
        """Counts this time, if it is allowed."""
        with self._lock:
            now = time.monotonic()
            while self._recent and self._recent[0][0] <= now - self.seconds:
                self._recent.popleft()
            if is_allowed := sum(other == key for _, other in self._recent) < self.most:
                self._recent.append((now, key))
            return is_allowed
