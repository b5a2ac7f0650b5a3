"""The command that fits the models to a graph."""

from pathlib import Path

import click

from askgraph.cli.options import INPUT_FILE, graph_option
from askgraph.cli.output import say


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=INPUT_FILE)
@graph_option
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
def train(files: tuple[Path, ...], graph: str, seed: int) -> None:
    """Fit the models to a graph, from questions with SPARQL or with answers only.

    With no files, generates its own questions. Reads the same files as `eval`.
    Later questions on that graph use the new models. Records that
    carry their own subgraph train separate models, which are kept under the graph's name.
    """
    from askgraph.evaluation.questions import stream_examples
    from askgraph.training.train import train_graph

    say(str(train_graph(graph, stream_examples(*files), seed)))
