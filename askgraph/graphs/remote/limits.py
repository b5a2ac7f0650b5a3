"""Time and politeness: one deadline a question, and one limiter a host for the whole process."""

import time
from collections import deque
from threading import BoundedSemaphore, Lock
from typing import NamedTuple

from askgraph.graphs.remote.failures import Throttled, TimedOut


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def share(self, part: float) -> "Deadline":
        """An earlier deadline, for a request that the question can do without."""
        return Deadline(self.left() * part)

    def missed(self, host: str) -> TimedOut:
        return TimedOut(
            f"{host} did not answer within {self.seconds:.3g} seconds. Try again, or raise "
            "ASKGRAPH_DEADLINE."
        )


class Quota(NamedTuple):
    at_once: int
    per_minute: int | None = None


class Limiter:
    def __init__(self, host: str, quota: Quota) -> None:
        self.host = host
        self._slots = BoundedSemaphore(quota.at_once)
        self._starts: deque[float] = deque(maxlen=quota.per_minute or 0)
        self._paused_until = 0.0
        self._lock = Lock()

    def acquire(self, deadline: Deadline) -> None:
        """Wait for a turn, or fail at once if it would come too late. Then call `release`."""
        if not deadline.left() or not self._slots.acquire(timeout=deadline.left()):
            raise deadline.missed(self.host)
        while wait := self._take_turn():
            if wait >= deadline.left():
                self.release()
                raise Throttled(self.host, wait)
            time.sleep(wait)

    def release(self) -> None:
        self._slots.release()

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _take_turn(self) -> float:
        """Zero if a request may start now, else the seconds to wait."""
        with self._lock:
            now, ready = time.monotonic(), self._paused_until
            if self._starts and len(self._starts) == self._starts.maxlen:
                ready = max(ready, self._starts[0] + 60)
            if ready <= now:
                self._starts.append(now)
            return max(ready - now, 0)


_limiters: dict[str, Limiter] = {}


def limiter_for(host: str, quota: Quota) -> Limiter:
    """The process's one limiter for a host. Its first user sets the quota."""
    return _limiters.setdefault(host, Limiter(host, quota))
