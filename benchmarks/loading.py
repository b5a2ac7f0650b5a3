"""Times `askgraph load` beside Oxigraph's bare bulk load, and then a cold `askgraph ask`."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from askgraph.cli.options import INPUT_FILE
from askgraph.cli.output import say_table
from benchmarks.memory import megabytes

_BARE_LOAD = """
import gzip, pathlib, sys, pyoxigraph
store = pyoxigraph.Store(sys.argv[1])
for name in sys.argv[2:]:
    extension = pathlib.Path(name.removesuffix(".gz")).suffix[1:]
    with (gzip.open if name.endswith(".gz") else open)(name, "rb") as file:
        store.bulk_load(file, pyoxigraph.RdfFormat.from_extension(extension))
store.flush()
"""


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
@click.option("--question", default="Where was Albert Einstein born?", show_default=True)
def main(files: tuple[Path, ...], question: str) -> None:
    """Load the RDF files into a temporary folder, each step in a process of its own."""
    from askgraph.encoder import load_encoder

    os.environ["ASKGRAPH_ENCODER"] = str(load_encoder().folder)
    with TemporaryDirectory() as scratch:
        os.environ.update(ASKGRAPH_HOME=scratch, ASKGRAPH_DB=f"{scratch}/feedback.db")
        costs = {
            "Oxigraph bulk load": _cost("-c", _BARE_LOAD, f"{scratch}/bare", *files),
            "askgraph load": _cost("-m", "askgraph", "load", "timed", *files),
            "cold askgraph ask": _cost("-m", "askgraph", "ask", "--graph", "timed", question),
        }
    bare_seconds = costs["Oxigraph bulk load"][0]
    rows = [
        (step, f"{seconds:.1f}", f"{seconds / bare_seconds:.2f}", f"{peak:.0f}")
        for step, (seconds, peak) in costs.items()
    ]
    say_table([("step", "seconds", "x bulk load", "peak MB of one process"), *rows])


def _cost(*arguments: str | Path) -> tuple[float, float]:
    start = perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException("A step failed.")
    return perf_counter() - start, megabytes(usage)


if __name__ == "__main__":
    main()
