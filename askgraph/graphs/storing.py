"""Fills an Oxigraph store in a child process.

A bulk load cannot be cancelled, but a process can be killed; and it runs on another core while
the parent builds the indexes.
"""

import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pyoxigraph import Store

from askgraph.errors import AskgraphError
from askgraph.files import format_suffix, open_bytes
from askgraph.graphs.formats.rdf import RDF_FORMATS


@contextmanager
def filling_store(
    folder: Path, files: Sequence[Path], base_iri: str
) -> Iterator[Callable[[], None]]:
    """Start loading RDF files, and give a function that waits for the end."""
    paths = [str(path.absolute()) for path in (folder, *files)]
    with subprocess.Popen(
        [sys.executable, "-m", __name__, base_iri, *paths],
        cwd=Path(__file__).parents[2],  # So that the child imports this copy of askgraph.
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as child:

        def wait() -> None:
            if child.returncode is None:
                _, complaint = child.communicate()
                if child.returncode:
                    cause = complaint.strip().rpartition("\n")[2] or f"status {child.returncode}"
                    raise AskgraphError(f"The store could not be written: {cause}")

        try:
            yield wait
        finally:
            child.kill()


def _fill(base_iri: str, folder: str, *files: str) -> None:
    store = Store(folder)
    for path in map(Path, files):
        with open_bytes(path) as stream:
            # Lenient is faster, and the parent checks the same files strictly.
            rdf_format = RDF_FORMATS[format_suffix(path)]
            store.bulk_load(stream, rdf_format, base_iri=base_iri, lenient=True)
    store.flush()
    store.optimize()  # A fifth more time to load, for queries that run twice as fast.


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _fill(*sys.argv[1:])
