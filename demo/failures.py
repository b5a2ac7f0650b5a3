"""Turns a failure into a message on the page."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from askgraph.errors import AskgraphError
from demo.markup import notice


@contextmanager
def reported() -> Iterator[None]:
    """Ends the block with a message, and lets the rest of the page go on."""
    try:
        yield
    except AskgraphError as error:
        notice("error", str(error))
    except Exception:  # Streamlit's own stop and rerun are not Exceptions, and pass through.
        logging.getLogger("askgraph").exception("Unexpected failure in the app")
        notice("error", "Something went wrong in askgraph. Its terminal has the details.")
