"""Time and politeness: one deadline a question, and one fair queue a host for the whole process."""

import time
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Condition
from typing import NamedTuple

from askgraph.graphs.remote.failures import ServiceError, Throttled, TimedOut

_MINUTE = 60.0
_LONGEST_QUEUEING = 120.0
_SECONDS_BETWEEN_REPORTS = 0.5


class Wait(NamedTuple):
    host: str
    ahead: int
    """Requests that go first."""
    seconds: float
    """At least; the requests ahead may be slow too."""


@dataclass(frozen=True)
class Caller:
    """A person who is shown their place in the queue. Their deadline stands still meanwhile."""

    name: str
    show: Callable[[Wait | None], None]
    """Gets None when the wait is over."""
    share: float = 1
    """How much of a host's requests a minute they may use."""


current_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)


class Deadline:
    def __init__(self, seconds: float, whole: "Deadline | None" = None) -> None:
        self.seconds, self._whole = seconds, whole
        self._counted_from = time.monotonic()
        self._end = self._counted_from + seconds
        self.began: float = whole.began if whole else self._counted_from
        self.caller: Caller | None = whole.caller if whole else current_caller.get()

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def share(self, part: float) -> "Deadline":
        """An earlier deadline, for a request that the question can do without."""
        return Deadline(self.left() * part, self)

    def give_back(self, since: float) -> None:
        """Do not count the time from `since` until now. Requests that wait together gain once."""
        now = time.monotonic()
        self._end += now - max(since, self._counted_from)
        self._counted_from = now
        if self._whole:
            self._whole.give_back(since)

    def missed(self, host: str) -> TimedOut:
        return TimedOut(
            f"{host} did not answer within {self.seconds:.3g} seconds. Try again, or raise "
            "ASKGRAPH_DEADLINE."
        )


class Quota(NamedTuple):
    at_once: int
    per_minute: int | None = None


class Limiter:
    """Serves the oldest question first, passing over callers who have used up their share."""

    def __init__(self, host: str, quota: Quota) -> None:
        self.host, self._quota = host, quota
        self._changed = Condition()
        self._line: list[Deadline] = []
        self._running = 0
        self._starts: deque[tuple[float, str]] = deque(maxlen=quota.per_minute or 0)
        """When the latest requests began, and for whom."""
        self._paused_until = 0.0

    def acquire(self, deadline: Deadline) -> None:
        """Wait for a turn, or fail at once if it would come too late. Then call `release`."""
        if not deadline.left():
            raise deadline.missed(self.host)
        caller, joined, is_shown = deadline.caller, time.monotonic(), False
        with self._changed:
            self._line.append(deadline)
            self._line.sort(key=lambda other: other.began)
        try:
            while wait := self._try_to_start(deadline, joined):
                if caller:
                    is_shown = True
                    caller.show(wait)
        finally:
            with self._changed:
                if deadline in self._line:
                    self._line.remove(deadline)
                    self._changed.notify_all()
        if caller and is_shown:
            try:
                caller.show(None)
            except BaseException:  # A page that is left says so by raising here.
                self.release()
                raise

    def release(self) -> None:
        with self._changed:
            self._running -= 1
            self._changed.notify_all()

    def pause(self, seconds: float) -> None:
        with self._changed:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _try_to_start(self, deadline: Deadline, joined: float) -> Wait | None:
        """None if the request has its turn, within the time between two reports."""
        report_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        with self._changed:
            while True:
                if deadline.caller:
                    deadline.give_back(joined)
                wait, now = self._wait_of(deadline), time.monotonic()
                if not (wait.ahead or wait.seconds) and self._running < self._quota.at_once:
                    self._running += 1
                    self._starts.append((now, deadline.caller.name if deadline.caller else ""))
                    self._line.remove(deadline)
                    self._changed.notify_all()
                    return None
                self._refuse_if_hopeless(deadline, wait, now - joined)
                if now >= report_at:
                    return wait
                self._changed.wait(min(report_at - now, wait.seconds or _MINUTE))

    def _wait_of(self, deadline: Deadline) -> Wait:
        now, earlier = time.monotonic(), self._line[: self._line.index(deadline)]
        ahead = sum(self._share_is_free_at(other.caller) <= now for other in earlier)
        ready = max(self._paused_until, self._share_is_free_at(deadline.caller))
        if most := self._quota.per_minute:
            # Each request ahead takes a place in the minute, and this one needs the next.
            minutes, place = divmod(ahead, most)
            if (freed := len(self._starts) - most + place) >= 0:
                ready = max(ready, self._starts[freed][0] + _MINUTE)
            ready = max(ready, now) + minutes * _MINUTE
        return Wait(self.host, ahead, max(ready - now, 0))

    def _share_is_free_at(self, caller: Caller | None) -> float:
        if not (caller and self._quota.per_minute):
            return 0
        most = max(int(caller.share * self._quota.per_minute), 1)
        own = [at for at, name in self._starts if name == caller.name]
        return own[-most] + _MINUTE if len(own) >= most else 0

    def _refuse_if_hopeless(self, deadline: Deadline, wait: Wait, waited: float) -> None:
        # A wait that the service asked for is no queue, and has to fit the deadline.
        counted = self._paused_until - time.monotonic() if deadline.caller else wait.seconds
        if counted > 0 and counted >= deadline.left():
            raise Throttled(self.host, counted)
        if not deadline.left():
            raise deadline.missed(self.host)
        if deadline.caller and waited + wait.seconds > _LONGEST_QUEUEING:
            raise ServiceError(f"Too many requests are waiting for {self.host}. Try again later.")


_limiters: dict[str, Limiter] = {}


def limiter_for(host: str, quota: Quota) -> Limiter:
    """The process's one limiter for a host. Its first user sets the quota."""
    return _limiters.setdefault(host, Limiter(host, quota))
