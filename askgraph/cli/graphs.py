"""Commands that add, list and remove graphs."""

from contextlib import suppress
from pathlib import Path

import click

from askgraph.cli.options import INPUT_FILE, json_option
from askgraph.cli.output import say, say_json, say_table
from askgraph.errors import AskgraphError
from askgraph.query.dialects import DIALECTS


@click.command()
@click.argument("name")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
@click.option("--dialect", type=click.Choice(list(DIALECTS)), help="Default: recognise it.")
def load(name: str, files: tuple[Path, ...], dialect: str | None) -> None:
    """Load RDF files or tables of triples as the graph NAME.

    Reads Turtle, N-Triples, N-Quads, TriG, RDF/XML, JSON-LD, and subject|relation|object, CSV
    or TSV rows, plain or gzipped. An earlier graph of that name is replaced once all is read.
    """
    from askgraph.graphs.catalog import load_graph, open_graph
    from askgraph.parsers.vocabulary import Vocabulary

    manifest = load_graph(name, files, DIALECTS[dialect] if dialect else None)
    say(f"Loaded {manifest.triples:,} triples as {name} ({manifest.dialect} dialect).")
    # Encoded now, so that the first question is quick. That question reports a missing encoder.
    with suppress(AskgraphError):
        Vocabulary(open_graph(name))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def graphs(context: click.Context, as_json: bool) -> None:
    """List the graphs, or remove one."""
    from askgraph.graphs.catalog import list_graphs

    if context.invoked_subcommand:
        return
    if as_json:
        for listing in list_graphs():
            say_json(listing._asdict())
    else:
        rows = [(listing.name, listing.dialect, listing.about) for listing in list_graphs()]
        say_table([("NAME", "DIALECT", "ABOUT"), *rows])


@graphs.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete the graph NAME and the models trained on it. A built-in graph is only reset."""
    from askgraph.graphs.catalog import remove_graph

    remove_graph(name)
    say(f"Removed what was stored for {name}.")
