"""The command that scores a file of questions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from askgraph.cli.options import INPUT_FILE, db_option, graph_option, json_option, parser_option
from askgraph.cli.output import say, say_json, say_table

if TYPE_CHECKING:
    from askgraph.evaluation.report import Outcome, Report

_ANSWERS_SHOWN = 5


@click.command("eval")
@click.argument("file", type=INPUT_FILE)
@graph_option
@parser_option
@db_option
@click.option("--misses", is_flag=True, help="List the questions with F1 below 1.")
@click.option(
    "--learn",
    is_flag=True,
    help="Correct each miss in turn, and draw the learning curve. Saves nothing.",
)
@json_option
def evaluate(
    file: Path, graph: str, parser: str, db: Path | None, misses: bool, learn: bool, as_json: bool
) -> None:
    """Score the questions in FILE: QALD JSON, CSV or MetaQA text."""
    from askgraph.evaluation.questions import read_examples
    from askgraph.evaluation.report import evaluate as evaluate_examples
    from askgraph.pipeline import Pipeline

    examples = read_examples(file)
    if learn:
        from askgraph.cli.learning import show_learning
        from askgraph.evaluation.learning import replay

        show_learning(replay(graph, db, examples, parser), as_json)
        return
    report = evaluate_examples(partial(Pipeline.open(graph, db=db).ask, parser=parser), examples)
    if as_json:
        listed = {"misses": [miss.to_json() for miss in report.misses]} if misses else {}
        say_json(report.to_json() | listed)
        return
    for miss in report.misses if misses else ():
        _show_miss(miss)
    _show_summary(report)


def _show_miss(miss: Outcome) -> None:
    result = miss.result
    say(f"{miss.example.id}: {result.question} (F1 {miss.score.f1:.2f}, {result.status})")
    say(f"  expected: {_first_few(sorted(miss.example.answers or ()))}")
    say(f"  got:      {_first_few([answer.label for answer in result.answers])}")
    say(f"  {f'read as:  {result.reading.text}' if result.reading else result.message}\n")


def _first_few(answers: Sequence[str]) -> str:
    more = f" and {len(answers) - _ANSWERS_SHOWN} more" if len(answers) > _ANSWERS_SHOWN else ""
    return (" | ".join(answers[:_ANSWERS_SHOWN]) or "nothing") + more


def _show_summary(report: Report) -> None:
    skipped = f" ({report.skipped} more have no answers to score)" if report.skipped else ""
    score = report.score
    say_table(
        [
            ("Questions", f"{len(report.outcomes)}{skipped}"),
            ("Precision", f"{score.precision:.1%}"),
            ("Recall", f"{score.recall:.1%}"),
            ("F1", f"{score.f1:.1%}"),
            ("Status", ", ".join(f"{n} {status}" for status, n in report.statuses.items() if n)),
            ("Median time", f"{report.median_seconds * 1000:.1f} ms"),
            ("95th percentile", f"{report.p95_seconds * 1000:.1f} ms"),
        ]
    )
