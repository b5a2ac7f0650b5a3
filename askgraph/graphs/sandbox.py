"""Runs SPARQL that a person wrote in a child process, which can be stopped and may crash.

Oxigraph cannot cancel a query, and some queries abort the process that runs them.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from threading import BoundedSemaphore, Event, Thread
from typing import IO

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph, Table, View
from askgraph.graphs.embedded import STORE_FOLDER, EmbeddedGraph

_WORKER = Path(__file__).with_name("sandbox_worker.py")
_MOST_WORKERS = 4
_MOST_SLOW = 2
"""So that half of the workers are always about to be free for a quick query."""
_SLOW_SECONDS = 1.0
_LOWER_PRIORITY = 5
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

    def run(self, sparql: str, max_rows: int, seconds: float | None = None) -> Table:
        seconds = seconds or self.seconds
        with self._places:
            worker = self._take()
            try:
                reply = worker.ask(sparql, max_rows + 1, seconds, self._slow_places)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                raise AskgraphError(self._cause_of_death(worker)) from error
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

    def _cause_of_death(self, worker: "_Worker") -> str:
        last_words = worker.last_words().lower()
        worker.close()
        if worker.why_stopped:
            return worker.why_stopped
        if b"memory" in last_words or b"bad_alloc" in last_words:
            return f"The query was stopped at {self.megabytes:,} MB of memory. Make it narrower."
        return (
            "The query crashed the graph engine; nothing else is affected. One known cause is "
            "ORDER BY over values of mixed types."
        )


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

    def ask(self, sparql: str, rows: int, seconds: float, slow: BoundedSemaphore) -> Table | str:
        assert self.process.stdin and self.process.stdout
        done = Event()
        watch = Thread(target=self._watch, args=(done, seconds, slow), daemon=True)
        watch.start()
        try:
            self.process.stdin.write(pickle.dumps((sparql, rows)))
            self.process.stdin.flush()
            reply = pickle.load(self.process.stdout)
        finally:
            done.set()
            watch.join()
        return reply if isinstance(reply, str) else Table(*reply)

    def _watch(self, done: Event, seconds: float, slow: BoundedSemaphore) -> None:
        """A query that proves slow needs one of the `slow` places, and yields the processor."""
        if done.wait(min(seconds, _SLOW_SECONDS)):
            return
        if not slow.acquire(blocking=False):
            self._stop("The query is slow, and other slow ones are running. Try again shortly.")
            return
        self.is_demoted = True
        if sys.platform != "win32":
            with suppress(OSError):  # It has just crashed.
                os.setpriority(os.PRIO_PROCESS, self.process.pid, _LOWER_PRIORITY)
        if not done.wait(seconds - _SLOW_SECONDS):
            self._stop(f"The query was stopped after {seconds:g} seconds. Make it narrower.")
        slow.release()

    def _stop(self, why: str) -> None:
        self.why_stopped = why
        self.process.kill()

    def last_words(self) -> bytes:
        self._errors.seek(0)
        return self._errors.read(4096)


def _end(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    process.kill()
    with suppress(OSError), errors, process:  # Closes the pipes, and waits for the exit.
        pass
