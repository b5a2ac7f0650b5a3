"""Times each command and page on a small input, a large one, and one ten times larger."""

import gc
import os
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from time import process_time

import click
from streamlit import config, logger

from askgraph.cli.output import say
from askgraph.encoder import load_encoder
from benchmarks.scaling_cases import CASES, Case

_ROW = "{:<22}{:<13}{:>22}{:>8}{:>8}{:>8}{:>8}"


@click.command()
@click.option("--only", default="", help='Cases with all these words, such as "ask answers".')
def main(only: str) -> None:
    """Print processor milliseconds, and the growth from the large input to the largest."""
    wanted = only.lower().split()
    cases = [c for c in CASES if all(word in f"{c.name} {c.grows}".lower() for word in wanted)]
    if not cases:
        raise click.UsageError("No case has all those words.")
    config.set_option("logger.level", "error")  # It warns at each use of a page without a server.
    logger.set_log_level("error")
    os.environ["ASKGRAPH_ENCODER"] = str(load_encoder().folder)
    with TemporaryDirectory() as home:
        os.environ.update(ASKGRAPH_HOME=home, ASKGRAPH_DB=f"{home}/feedback.db")
        say(_ROW.format("case", "grows in", "sizes", "small", "large", "x10", "growth"))
        for case in cases:
            say(_measure(case))


def _measure(case: Case) -> str:
    case.prepare(case.small)()  # Pays for imports, which would hide the growth.
    sizes = (case.small, case.large, 10 * case.large)
    seconds = [_time(case, size) for size in sizes]
    times = (f"{1000 * taken:.0f}" for taken in seconds)
    growth = f"{seconds[2] / seconds[1]:.1f}"
    return _ROW.format(case.name, case.grows, " ".join(map(str, sizes)), *times, growth)


def _time(case: Case, size: int) -> float:
    step = case.prepare(size)
    # A step should not pay for collecting, or looking through, what earlier ones left.
    gc.collect()
    gc.freeze()
    start = _processor_seconds()
    step()
    return _processor_seconds() - start


def _processor_seconds() -> float:
    """Of all threads, and of the child processes that have ended."""
    children = getrusage(RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


if __name__ == "__main__":
    main()
