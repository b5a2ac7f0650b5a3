"""The child process of sandbox.py. It imports only Oxigraph, so that it starts at once.

Reads pickled (query, rows, seconds) from its parent, and writes back (columns, rows) or a message.
"""

import os
import pickle
import signal
import sys
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from threading import Thread

from pyoxigraph import Literal, QueryBoolean, QuerySolutions, Store


def _listen(requests: SimpleQueue[tuple[str, int, float]]) -> None:
    """The pipe closes when the parent dies, which must end even a query that is running."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    os._exit(0)


def _limit_memory(limit: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # The system's own limit is lower, or it has none.
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))


def _limit_time(seconds: float) -> None:
    """Of the processor, so that a busy machine stops no query that an idle one would answer."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.


def _answer(store: Store, sparql: str, rows: int) -> object:
    try:
        results = store.query(sparql)
        if isinstance(results, QueryBoolean):
            return ("answer",), ((Literal(bool(results)),),)
        if not isinstance(results, QuerySolutions):
            return "it gives no table of answers"
        columns = tuple(variable.value for variable in results.variables)
        return columns, tuple(tuple(solution) for solution in islice(results, rows))
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        return str(error)


def main(folder: str, memory_limit: int) -> None:
    requests: SimpleQueue[tuple[str, int, float]] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    store = Store.read_only(folder)
    _limit_memory(memory_limit)
    while True:
        sparql, rows, seconds = requests.get()
        _limit_time(seconds)
        reply = pickle.dumps(_answer(store, sparql, rows))
        _limit_time(0)
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
