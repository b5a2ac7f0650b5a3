"""Each learner's own copy of askgraph: the sample graph, and corrections that no one else sees."""

from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from askgraph.feedback.memory import Memory
from askgraph.feedback.store import FeedbackStore
from askgraph.graphs.catalog import SAMPLE
from askgraph.graphs.manifest import graph_folder
from askgraph.pipeline import Pipeline
from demo.room.access import is_host
from demo.room.door import admit
from demo.room.fairness import VisitorPipeline


class Desk:
    """Its feedback.db is made by the first correction, and deleted when the tab is forgotten."""

    def __init__(self, shared: Pipeline) -> None:
        self._folder = TemporaryDirectory(prefix="askgraph-lesson-")
        self.pipeline = copy(shared)
        self.pipeline.feedback = FeedbackStore(Path(self._folder.name, "feedback.db"))
        self.pipeline.memory = Memory(self.pipeline.feedback, SAMPLE)
        self.passed: set[str] = set()


def current_desk() -> Desk:
    if "desk" not in st.session_state:
        with st.spinner("Opening the sample graph.", show_time=True):
            st.session_state["desk"] = Desk(_untaught(str(graph_folder(SAMPLE))))
    desk: Desk = st.session_state["desk"]
    return desk


def learners_pipeline() -> Pipeline:
    """A visitor has the same limits here as on the other pages."""
    visitor, own = admit(), current_desk().pipeline
    return VisitorPipeline(own, visitor) if visitor and not is_host() else own


@st.cache_resource(show_spinner=False)
def _untaught(folder: str) -> Pipeline:
    """The models and indexes that all desks share. `folder` is the cache's key."""
    with TemporaryDirectory() as empty:
        return Pipeline.open(SAMPLE, db=Path(empty, "feedback.db"))
