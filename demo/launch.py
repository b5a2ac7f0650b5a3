"""Runs the app's server for `askgraph serve`, and opens its graph while the browser starts."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from streamlit import runtime
from streamlit.web import cli

from askgraph import settings
from askgraph.errors import AskgraphError
from demo.room.announcing import announce, own_address
from demo.room.mode import listens_widely


def launch(host: str, port: int | None) -> None:
    """The other options are in .streamlit/config.toml, where `streamlit run` finds them too."""
    # To write its own welcome, Streamlit may ask an outside service for this machine's address.
    options = [f"--server.address={host}", "--logger.hideWelcomeMessage=true"]
    options += [f"--server.port={port}"] if port else []
    Thread(target=_when_started, daemon=True).start()
    cli.main(["run", str(Path(__file__).with_name("app.py")), *options], prog_name="streamlit")


def _when_started() -> None:
    # Only then is the port known.
    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        time.sleep(0.02)
    if listens_widely():
        announce()
    else:
        print(f"\naskgraph is running. Ctrl+C stops it.\n  URL: {own_address()}\n", flush=True)
    from demo.opening import warm_up  # Slow to import.

    with suppress(AskgraphError):  # The first page will say what is wrong.
        warm_up(settings.default_graph())
