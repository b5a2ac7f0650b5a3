"""What surrounds every page: the navigation, the sidebar, and the guard against tracebacks."""

from pathlib import Path

import streamlit as st

from askgraph import settings
from demo.failures import reported
from demo.panels.sidebar import sidebar
from demo.room.access import is_host
from demo.room.door import admit
from demo.visit import current_visit

_STYLE = Path(__file__).with_name("style.css")


def run_app() -> None:
    st.set_page_config("askgraph", layout="wide")
    pages = settings.app_folder() / "pages"
    page = st.navigation(
        [
            st.Page(pages / "ask.py", title="Ask", default=True),
            st.Page(pages / "correct.py", title="Correct"),
            st.Page(pages / "templates.py", title="Templates"),
            st.Page(pages / "evaluate.py", title="Evaluate"),
            st.Page(pages / "learn.py", title="Learn"),
            st.Page(
                pages / "room.py", title="Room", visibility="visible" if is_host() else "hidden"
            ),
        ],
        position="top",
    )
    st.html(_STYLE)
    with reported():
        sidebar(admit())
        graph = current_visit().graph
        page.run()
        if current_visit().graph != graph:  # The page chose another, and the sidebar follows.
            st.rerun()
