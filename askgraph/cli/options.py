"""Options that several commands share."""

from pathlib import Path

import click

from askgraph import settings

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _known_parser(context: click.Context, option: click.Parameter, name: str) -> str:
    from askgraph.parsers.lineup import PARSERS

    return click.Choice(PARSERS).convert(name, option, context)


graph_option = click.option(
    "--graph",
    metavar="NAME",
    default=settings.default_graph,
    help="A name from `askgraph graphs`. Default: sample.",
)
parser_option = click.option(
    "--parser",
    metavar="NAME",
    default="auto",
    callback=_known_parser,
    help="auto (the default), or one of templates, classify, rank or translate.",
)
db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The database of corrections. Default: the app's feedback.db.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
