"""The command that scores a file of questions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from askgraph.cli.ask import inference_option
from askgraph.cli.options import INPUT_FILE, db_option, graph_option, json_option, parser_option
from askgraph.cli.output import say, say_json, say_table

if TYPE_CHECKING:
    from askgraph.evaluation.marks import Mark
    from askgraph.evaluation.runs import Run
    from askgraph.inference.reasoner import Inference

_ANSWERS_SHOWN = 5
_ONLY_FOR_ONE_RUN = ("Precision", "Recall", "Status", "95th percentile")
_NOT_WITH = {
    "predictions": ("learn", "drop_edges", "save", "inference", "parser", "limit"),
    "learn": ("drop_edges", "save", "inference"),
}


def _shares(context: click.Context, option: click.Parameter, text: str | None) -> list[float]:
    try:
        shares = [] if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        shares = [-1]
    if not all(0 <= share <= 1 for share in shares):
        raise click.BadParameter("give shares from 0 to 1, such as 0,0.05,0.25.")
    return shares


@click.command("eval")
@click.argument("files", metavar="FILE...", nargs=-1, type=INPUT_FILE)
@graph_option
@parser_option
@db_option
@inference_option
@click.option(
    "--drop-edges",
    metavar="SHARES",
    callback=_shares,
    help="One run for each share of the topic's edges removed, such as 0,0.05,0.25.",
)
@click.option("--seed", type=int, default=0, help="Decides which edges are removed. Default: 0.")
@click.option("--predictions", type=INPUT_FILE, help="Score another system's answers instead.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add each result to this JSON Lines file, and resume from what it holds.",
)
@click.option("--limit", type=click.IntRange(1), help="Only the first N questions.", metavar="N")
@click.option("--misses", is_flag=True, help="List the questions with F1 below 1.")
@click.option(
    "--learn",
    is_flag=True,
    help="Correct each miss in turn, and draw the learning curve. Saves nothing.",
)
@json_option
def evaluate(
    files: tuple[Path, ...],
    graph: str,
    parser: str,
    db: Path | None,
    inference: Inference,
    drop_edges: list[float],
    seed: int,
    predictions: Path | None,
    save: Path | None,
    limit: int | None,
    misses: bool,
    learn: bool,
    as_json: bool,
) -> None:
    """Score the questions in the files by Hit@1 and F1.

    Reads QALD JSON, CSV, MetaQA, WebQSP, ComplexWebQuestions, WebQuestions, GrailQA, and JSON
    Lines or Parquet records that carry their own subgraph.
    """
    _check_usage(click.get_current_context())
    from askgraph.evaluation.questions import stream_examples

    examples = islice(stream_examples(*files), limit)
    if learn:
        from askgraph.cli.learning import show_learning
        from askgraph.repair.learning import replay

        show_learning(replay(graph, db, examples, parser), as_json)
        return
    if predictions:
        from askgraph.evaluation.predictions import score_predictions

        runs = [score_predictions(predictions, examples if files else None)]
    else:
        from askgraph.evaluation.answerer import Answerer
        from askgraph.evaluation.measuring import measure
        from askgraph.progress import progress_bar

        with progress_bar("Asking", "questions") as bar:
            answerer = Answerer(graph, parser, inference, seed, db)
            runs = measure(answerer, examples, drop_edges, save, lambda _: bar.update())
    _show(runs, misses, as_json)


def _check_usage(context: click.Context) -> None:
    flags = {
        option.name: "/".join(option.opts + option.secondary_opts)
        for option in context.command.params
    }
    given = {
        n for n in context.params if context.get_parameter_source(n) != ParameterSource.DEFAULT
    }
    if not context.params["files"] and "predictions" not in given:
        raise click.UsageError("Give a file of questions, or --predictions.")
    for name in given.intersection(_NOT_WITH):
        if clashes := sorted(given.intersection(_NOT_WITH[name])):
            raise click.UsageError(f"{flags[name]} cannot be used with {flags[clashes[0]]}.")


def _show(runs: Sequence[Run], with_misses: bool, as_json: bool) -> None:
    misses = [(run.drop_edges, miss) for run in runs for miss in run.misses if with_misses]
    if as_json:
        listed = [{"drop_edges": share, **miss.to_json()} for share, miss in misses]
        figures = runs[0].totals_json() | {"runs": [run.to_json() for run in runs]}
        say_json(figures | ({"misses": listed} if with_misses else {}))
        return
    for share, miss in misses:
        _show_miss(miss, f", {share:.0%} removed" if share else "")
    first = runs[0]
    skipped = f" ({first.skipped} more have no answers to score)" if first.skipped else ""
    say(f"Questions: {len(first.marks):,}{skipped}\n")
    columns = [_figures(run) for run in runs]
    if len(runs) == 1:
        say_table(columns[0].items())
    else:
        names = [name for name in columns[0] if name not in _ONLY_FOR_ONE_RUN]
        say_table([names, *([row[name] for name in names] for row in columns)])


def _show_miss(miss: Mark, removed: str) -> None:
    say(f"{miss.id}: {miss.question} (F1 {miss.f1:.2f}, {miss.status}{removed})")
    say(f"  cause:    {miss.cause}")
    say(f"  expected: {_first_few(miss.expected)}")
    say(f"  got:      {_first_few(miss.answers)}")
    say(f"  {f'read as:  {miss.reading}' if miss.reading else miss.message}\n")


def _first_few(answers: Sequence[str]) -> str:
    more = " and more" if len(answers) > _ANSWERS_SHOWN else ""
    return (" | ".join(answers[:_ANSWERS_SHOWN]) or "nothing") + more


def _figures(run: Run) -> dict[str, str]:
    (low, high), score = run.interval, run.score
    figures = {
        "Edges removed": f"{run.drop_edges * 100:g}%",
        "Hit@1": f"{run.hit_at_1:.2%} ({run.hits():,} of {len(run.marks):,})",
        "95% interval": f"{low:.1%} to {high:.1%}",
        "Hit@5": f"{run.hit_at_5:.1%}",
        "Precision": f"{score.precision:.1%}",
        "Recall": f"{score.recall:.1%}",
        "F1": f"{score.f1:.1%}",
    }
    if run.in_subgraph is not None:
        figures["Answer in subgraph"] = f"{run.in_subgraph:.1%}"
    if run.questions_a_second:  # Another system's answers come without these.
        figures["Inferred"] = f"{run.inferred:,}"
        figures["Status"] = ", ".join(f"{n} {status}" for status, n in run.statuses.items() if n)
        figures["Median time"] = f"{run.median_seconds * 1000:.1f} ms"
        figures["95th percentile"] = f"{run.p95_seconds * 1000:.1f} ms"
    return figures
