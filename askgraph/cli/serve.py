"""The command that opens the app."""

import os
import sys
from importlib import import_module

import click

from askgraph import settings
from askgraph.cli.options import graph_option


@click.command()
@graph_option
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="0.0.0.0 shares the app with your network, and prints the host's passcode.",
)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
def serve(graph: str, host: str, port: int | None) -> None:
    """Open the app in the browser."""
    # A question's matrices are small, and threads that spin for them starve the other visitors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from askgraph.encoder import load_encoder
    from askgraph.graphs.catalog import open_graph

    # Done here so that the progress of a first start, or its failure, shows in the terminal.
    settings.passcode()
    os.environ["ASKGRAPH_GRAPH"] = open_graph(graph).name
    load_encoder()
    # The app lies beside the library, not in it. Its folder goes before any other demo/.
    sys.path.insert(0, str(settings.app_folder()))
    import_module("demo.launch").launch(host, port)
