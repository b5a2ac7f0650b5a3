"""The command that readies a machine for use without a network."""

import click

from askgraph.cli.output import say


@click.command()
def prepare() -> None:
    """Download the sentence encoder and load the sample graph, ahead of the first question."""
    from askgraph.encoder import load_encoder
    from askgraph.graphs.catalog import SAMPLE, open_graph

    say(f"The sentence encoder is in {load_encoder().folder}.")
    say(f"The sample graph is in {open_graph(SAMPLE).folder}.")
