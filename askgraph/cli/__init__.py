"""The command line: a thin skin on the Python API.

Commands import what they need when they run, so that each starts quickly.
"""

import sys
from io import TextIOWrapper
from typing import Any

import click

from askgraph.cli import (
    ask,
    corrections,
    endpoints,
    evaluate,
    generate,
    graphs,
    prepare,
    serve,
    train,
)
from askgraph.cli.output import printable
from askgraph.errors import AskgraphError


class _PlainFailures(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has had enough.
        except (AskgraphError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_PlainFailures,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="askgraph")
@click.pass_context
def main(context: click.Context) -> None:
    """Ask a knowledge graph a question in English. With no command, opens the app."""
    if isinstance(sys.stdout, TextIOWrapper):  # Not every terminal can show every label.
        sys.stdout.reconfigure(errors="backslashreplace")
    if context.invoked_subcommand is None:
        with serve.serve.make_context("serve", [], context) as defaults:
            serve.serve.invoke(defaults)


main.add_command(ask.ask)
main.add_command(endpoints.connect)
main.add_command(endpoints.doctor)
main.add_command(corrections.corrections)
main.add_command(corrections.teach)
main.add_command(evaluate.evaluate)
main.add_command(generate.generate)
main.add_command(graphs.graphs)
main.add_command(graphs.load)
main.add_command(prepare.prepare)
main.add_command(serve.serve)
main.add_command(train.train)
