"""Commands for graphs behind a SPARQL endpoint."""

import click

from askgraph.cli.options import graph_option
from askgraph.cli.output import say
from askgraph.query.dialects import DIALECTS


@click.command()
@click.argument("name")
@click.argument("url")
@click.option("--dialect", type=click.Choice(list(DIALECTS)), help="Default: recognise it.")
@click.option("--default-graph", metavar="IRI", default="", help="The named graph to ask.")
@click.option(
    "--search-url",
    metavar="URL",
    default="",
    help="MediaWiki's api.php, or a DBpedia Lookup. Default: no search service.",
)
@click.option(
    "--credentials",
    metavar="VARIABLE",
    default="",
    help="The name of an environment variable that holds USER:PASSWORD or a bearer token.",
)
def connect(
    name: str, url: str, dialect: str | None, default_graph: str, search_url: str, credentials: str
) -> None:
    """Add the SPARQL endpoint at URL as the graph NAME.

    Its questions go to URL, and to the search service if one is given, and nowhere else.
    """
    from askgraph.graphs.remote import connecting

    chosen = DIALECTS[dialect] if dialect else None
    graph = connecting.connect(name, url, chosen, default_graph, search_url, credentials)
    about = f"{graph.dialect.name} dialect, {len(graph.relations):,} relations"
    say(f"Connected {graph.name} ({about}).")


@click.command()
@graph_option
@click.pass_context
def doctor(context: click.Context, graph: str) -> None:
    """Try each service that a graph uses and a few questions, and say what is wrong."""
    from askgraph.doctor import examine

    is_healthy = True
    for finding in examine(graph):
        say(f"{'ok    ' if finding.passed else 'FAILED'}  {finding.subject}: {finding.text}")
        is_healthy &= finding.passed
    context.exit(0 if is_healthy else 1)
