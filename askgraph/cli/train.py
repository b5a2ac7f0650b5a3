"""The command that fits the models to a graph."""

from pathlib import Path

import click

from askgraph.cli.options import INPUT_FILE, graph_option
from askgraph.cli.output import say


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
@graph_option
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
def train(files: tuple[Path, ...], graph: str, seed: int) -> None:
    """Fit the models to a graph, from questions with SPARQL or with answers only.

    Reads QALD JSON, CSV and MetaQA text. Later questions on that graph use the new models.
    """
    from askgraph.evaluation.questions import read_examples
    from askgraph.graphs.catalog import open_graph
    from askgraph.training.train import train_graph

    examples = [example for path in files for example in read_examples(path)]
    say(str(train_graph(open_graph(graph), examples, seed)))
