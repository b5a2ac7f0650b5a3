"""Prints accuracy, speed, memory and honesty on every dev file, beside the baseline."""

import resource
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from askgraph.cli.options import parser_option
from askgraph.cli.output import say, say_table
from askgraph.evaluation.questions import read_examples
from askgraph.evaluation.report import Report, evaluate
from askgraph.graphs.catalog import open_graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.pipeline import Pipeline
from benchmarks.baseline import Baseline
from benchmarks.memory import megabytes
from benchmarks.suites import data_argument, dev_files, only_option

_NATURAL_FILES = ("wd wwq", "wd rubq", "wd everyday")
_UNANSWERABLE_FILE = "wd unanswerable"
_CAUSES = ("linking", "search", "ranking")
_RIGHT_ENOUGH = 0.5
_WARM_UP = ("Who wrote the first book?", "How many large rivers are there in Frnace?")


@dataclass(frozen=True)
class Figures:
    """One file's results, as plain values that can leave the measuring process."""

    name: str
    row: list[str]
    statuses: Counter[str]
    right_answers: int
    """How many of the `answered` questions were right."""


@click.command()
@data_argument
@parser_option
@only_option
@click.option("--causes/--no-causes", default=True, help="Split the misses by cause.")
def main(data: Path, parser: str, only: tuple[str, ...], causes: bool) -> None:
    """DATA holds wikidata/, dbpedia/ and metaqa/.

    Their graphs are loaded as wd, db and metaqa, unless ASKGRAPH_HOME has those already.
    """
    figures: list[Figures] = []
    for graph, files in dev_files(data, only):
        # A process for each graph, so that its peak memory is its own.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            figures += pool.submit(_measure, graph, files, parser, causes).result()
    header = ["file", "questions", "F1", "median ms", "p95 ms", "baseline F1", "baseline ms"]
    header += ["x baseline", "peak MB", "misses", *(_CAUSES if causes else ())]
    say_table([header, *(file.row for file in figures)])
    _show_honesty({file.name: file for file in figures})


def _measure(graph_name: str, files: dict[str, Path], parser: str, causes: bool) -> list[Figures]:
    graph = open_graph(graph_name)
    assert isinstance(graph, EmbeddedGraph)
    with TemporaryDirectory() as scratch:
        pipeline = Pipeline.open(graph_name, db=Path(scratch) / "no-corrections.db")
        systems = partial(pipeline.ask, parser=parser), Baseline(graph).ask
        for question in _WARM_UP:
            for ask in systems:
                ask(question)
        reports, rows = {}, {}
        for name, path in files.items():
            examples = read_examples(path)
            reports[name], baseline = (evaluate(ask, examples) for ask in systems)
            rows[name] = [name, *_cells(reports[name], baseline)]
        if causes:  # Last, so that it adds nothing to the times and the memory.
            for name, report in reports.items():
                rows[name] += _count_causes(pipeline, report)
    return [
        Figures(name, rows[name], Counter(report.statuses), _right_answers(report))
        for name, report in reports.items()
    ]


def _cells(report: Report, baseline: Report) -> list[str]:
    return [
        str(len(report.outcomes)),
        f"{report.score.f1 * 100:.1f}",
        f"{report.median_seconds * 1000:.1f}",
        f"{report.p95_seconds * 1000:.0f}",
        f"{baseline.score.f1 * 100:.1f}",
        f"{baseline.median_seconds * 1000:.1f}",
        f"{report.median_seconds / baseline.median_seconds:.1f}",
        f"{megabytes(resource.getrusage(resource.RUSAGE_SELF)):.0f}",
        str(len(report.misses)),
    ]


def _count_causes(pipeline: Pipeline, report: Report) -> list[str]:
    from askgraph.training.diagnosis import cause_of_miss

    answerable = (miss.example for miss in report.misses if miss.example.answers)
    counts = Counter(cause_of_miss(pipeline, example) for example in answerable)
    return [str(counts[cause]) for cause in _CAUSES]


def _right_answers(report: Report) -> int:
    answered = (outcome for outcome in report.outcomes if outcome.result.status == "answered")
    return sum(outcome.score.f1 >= _RIGHT_ENOUGH for outcome in answered)


def _show_honesty(figures: dict[str, Figures]) -> None:
    if natural := [figures[name] for name in _NATURAL_FILES if name in figures]:
        statuses = sum((file.statuses for file in natural), Counter[str]())
        right = sum(file.right_answers for file in natural) / max(statuses["answered"], 1)
        say(
            f"\n{', '.join(file.name for file in natural)}: "
            f"{statuses['answered'] / statuses.total():.1%} answered, and of those {right:.1%} "
            f"right (F1 of {_RIGHT_ENOUGH} or more)"
        )
    if unanswerable := figures.get(_UNANSWERABLE_FILE):
        statuses = unanswerable.statuses
        shares = (f"{count / statuses.total():.1%} {status}" for status, count in statuses.items())
        say(f"{unanswerable.name}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
