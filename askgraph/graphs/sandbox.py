"""Runs SPARQL that a person wrote in a child process, which can be stopped and may crash.

Oxigraph cannot cancel a query, and some queries abort the process that runs them.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import BoundedSemaphore, Event, Thread, get_ident
from typing import IO

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph, Table, View
from askgraph.graphs.embedded import STORE_FOLDER, EmbeddedGraph

_WORKER = Path(__file__).with_name("sandbox_worker.py")
_MOST_WORKERS = 4
_MOST_SLOW = 2
"""Further slow queries make way for those that wait."""
_SLOW_SECONDS = 1.0
_NICENESS = 5
_GRACE_SECONDS = 0 if sys.platform == "win32" else 5
"""The child limits its own processor time where it can, and may wait this long besides."""
_sandboxes: weakref.WeakKeyDictionary[Graph, "Sandbox"] = weakref.WeakKeyDictionary()


def run_limited(view: View, sparql: str, max_rows: int, seconds: float | None = None) -> Table:
    """Run a query that `check_query` passed. An endpoint sets its own limits.

    `seconds` replaces the limit in the settings.
    """
    graph = view.graph
    if not isinstance(graph, EmbeddedGraph):
        return view.run(sparql, max_rows)
    if graph not in _sandboxes:
        limits = _limit("QUERY_SECONDS", 10), _limit("QUERY_MEGABYTES", 1024)
        _sandboxes.setdefault(graph, Sandbox(graph.data / STORE_FOLDER, *limits))
    return _sandboxes[graph].run(sparql, max_rows, seconds)


def _limit(name: str, default: int) -> int:
    text = settings.setting(name, str(default))
    if not text.isdecimal() or not 0 < int(text) < 10**6:
        raise AskgraphError(f"ASKGRAPH_{name} must be a whole number from 1 to 999999.")
    return int(text)


class Sandbox:
    """Keeps its children between queries. Each thread that is waiting has one to itself."""

    def __init__(self, store: Path, seconds: float, megabytes: int) -> None:
        self.store, self.seconds, self.megabytes = store, seconds, megabytes
        self._idle: list[_Worker] = []
        self._places = BoundedSemaphore(_MOST_WORKERS)
        self._slow_places = BoundedSemaphore(_MOST_SLOW)
        self._waiting: set[int] = set()

    def run(self, sparql: str, max_rows: int, seconds: float | None = None) -> Table:
        seconds = seconds or self.seconds
        self._waiting.add(get_ident())
        with self._places:
            self._waiting.discard(get_ident())
            worker = self._take()
            try:
                with self._watched(worker, seconds):
                    reply = worker.ask(sparql, max_rows + 1, seconds)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                raise AskgraphError(self._cause_of_death(worker, seconds)) from error
            except BaseException:
                worker.close()
                raise
            if worker.why_stopped or worker.is_demoted:  # Only root may raise a priority again.
                worker.close()
            else:
                self._idle.append(worker)
        if isinstance(reply, str):
            raise AskgraphError(f"The query failed: {reply}.")
        return Table(reply.columns, reply.rows[:max_rows], complete=len(reply.rows) <= max_rows)

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.close()
            return worker
        return _Worker(self.store, self.megabytes)

    @contextmanager
    def _watched(self, worker: "_Worker", seconds: float) -> Iterator[None]:
        done = Event()
        watch = Thread(target=self._watch, args=(worker, seconds, done), daemon=True)
        watch.start()
        try:
            yield
        finally:
            done.set()
            watch.join()

    def _watch(self, worker: "_Worker", seconds: float, done: Event) -> None:
        """A slow query yields the processor and, if too many are slow, its place."""
        end, has_slow_place = time.monotonic() + seconds + _GRACE_SECONDS, False
        while not done.wait(max(min(_SLOW_SECONDS, end - time.monotonic()), 0.01)):
            worker.demote()
            has_slow_place = has_slow_place or self._slow_places.acquire(blocking=False)
            if time.monotonic() >= end:
                worker.stop(_too_long(seconds))
            elif self._waiting and not has_slow_place:
                worker.stop("The query is slow, and others are waiting. Try again shortly.")
        if has_slow_place:
            self._slow_places.release()

    def _cause_of_death(self, worker: "_Worker", seconds: float) -> str:
        last_words = worker.last_words().lower()
        worker.close()
        if worker.why_stopped:
            return worker.why_stopped
        if sys.platform != "win32" and worker.process.returncode == -signal.SIGPROF:
            return _too_long(seconds)
        if b"memory" in last_words or b"bad_alloc" in last_words:
            return f"The query was stopped at {self.megabytes:,} MB of memory. Make it narrower."
        return (
            "The query crashed the graph engine; nothing else is affected. One known cause is "
            "ORDER BY over values of mixed types."
        )


def _too_long(seconds: float) -> str:
    return f"The query was stopped after {seconds:g} seconds. Make it narrower."


class _Worker:
    def __init__(self, store: Path, megabytes: int) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(_WORKER), str(store), str(megabytes << 20)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        self.why_stopped, self.is_demoted = "", False
        self.close = weakref.finalize(self, _end, self.process, self._errors)

    def ask(self, sparql: str, rows: int, seconds: float) -> Table | str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(pickle.dumps((sparql, rows, seconds)))
        self.process.stdin.flush()
        reply = pickle.load(self.process.stdout)
        return reply if isinstance(reply, str) else Table(*reply)

    def demote(self) -> None:
        if sys.platform != "win32" and not self.is_demoted:
            self.is_demoted = True
            with suppress(OSError):  # It has just crashed.
                lower = os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS
                os.setpriority(os.PRIO_PROCESS, self.process.pid, lower)

    def stop(self, why: str) -> None:
        self.why_stopped = why
        self.process.kill()

    def last_words(self) -> bytes:
        self._errors.seek(0)
        return self._errors.read(4096)


def _end(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    process.kill()
    with suppress(OSError), errors, process:  # Closes the pipes, and waits for the exit.
        pass
