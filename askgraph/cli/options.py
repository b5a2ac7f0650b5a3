"""Options that several commands share."""

from pathlib import Path

import click

from askgraph import settings

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

graph_option = click.option(
    "--graph",
    metavar="NAME",
    default=settings.default_graph,
    help="A name from `askgraph graphs`. Default: sample.",
)
parser_option = click.option(
    "--parser", metavar="NAME", default="auto", help="auto (the default), classify, rank, ..."
)
db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The database of corrections to learn from. Default: the app's feedback.db.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
