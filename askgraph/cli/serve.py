"""The command that opens the app."""

import os
import subprocess
import sys

import click

from askgraph import settings
from askgraph.cli.options import graph_option


@click.command()
@graph_option
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The app has no login: anyone who reaches this address can use it.",
)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
def serve(graph: str, host: str, port: int | None) -> None:
    """Open the app in the browser."""
    from askgraph.encoder import load_encoder
    from askgraph.graphs.catalog import open_graph

    # Done here so that the progress of a first start, or its failure, shows in the terminal.
    name = open_graph(graph).name
    load_encoder()
    # The other options are in demo/.streamlit/config.toml, where `streamlit run` finds them too.
    # -P keeps a demo/ in the current folder from being imported in place of the app's.
    app = settings.app_folder() / "demo" / "app.py"
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app), f"--server.address={host}"]
    if port:
        command.append(f"--server.port={port}")
    environment = {**os.environ, "ASKGRAPH_GRAPH": name}
    if os.name == "posix":  # Become the server, so that stopping this process stops it.
        os.execve(sys.executable, command, environment)
    sys.exit(subprocess.call(command, env=environment))
