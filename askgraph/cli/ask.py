"""The command that answers questions."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from askgraph.cli.options import db_option, graph_option, json_option, parser_option
from askgraph.cli.output import say, say_json, say_table
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.inference.reasoner import Inference
    from askgraph.pipeline import Pipeline
    from askgraph.result import Result


def _inference(context: click.Context, option: click.Parameter, is_on: bool | None) -> Inference:
    return "auto" if is_on is None else "always" if is_on else "off"


inference_option = click.option(
    "--guess/--no-inference",
    "inference",
    default=None,
    callback=_inference,
    help="Infer an answer whenever the graph states none, or never. "
    "Default: only where `askgraph train` found that it works.",
)


@click.command()
@click.argument("question", required=False)
@click.option(
    "--file",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="One question a line; - is standard input.",
)
@graph_option
@parser_option
@db_option
@inference_option
@json_option
def ask(
    question: str | None,
    file: TextIO | None,
    graph: str,
    parser: str,
    db: Path | None,
    inference: Inference,
    as_json: bool,
) -> None:
    """Answer QUESTION, or each line of a file."""
    from askgraph.pipeline import Pipeline

    if (question is None) == (file is None):
        raise click.UsageError("Give either a question, in quotes, or --file.")
    pipeline = Pipeline.open(graph, db=db)
    for line in file or ():
        result = _answer_line(pipeline, line.removesuffix("\n"), parser, inference)
        if as_json:
            say_json(result.to_json())
        else:
            say(f"> {result.question}")
            _show(result)
            say()
    if question is not None:
        result = pipeline.ask(question, parser, inference=inference)
        if as_json:
            say_json(result.to_json())
        elif result.status != "error":
            _show(result)
        if result.status == "error":
            raise AskgraphError(result.message)


def _answer_line(pipeline: Pipeline, question: str, parser: str, inference: Inference) -> Result:
    from askgraph.result import Result

    try:
        if "\ufffd" in question or "\0" in question:
            raise AskgraphError("This line is not UTF-8 text. Save the file as UTF-8.")
        return pipeline.ask(question, parser, inference=inference)
    except Exception as error:  # Programs rely on one line out for each line in.
        message = str(error) if isinstance(error, AskgraphError) else f"Internal error: {error!r}"
        return Result(question, pipeline.graph.name, "error", message)


def _show(result: Result) -> None:
    rows = [[cell.label if cell else "" for cell in row] for row in result.rows]
    say_table([result.columns, *rows] if rows and len(result.columns) > 1 else rows)
    if result.message:
        say(result.message)
    if result.inferred:
        say_table(result.inferred.lines())
    if reading := result.reading:
        say(f"\nRead as: {reading.text}")
        if reading.taught:
            say(str(reading.taught))
        say(f"{result.status}, confidence {reading.confidence:.0%}, parser {reading.parser}\n")
        say(reading.sparql)
