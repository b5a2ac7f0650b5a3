"""Opens the chosen graph, once for all visitors, and shows the progress of a first start."""

import gc
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from weakref import WeakValueDictionary

import streamlit as st

from askgraph import settings
from askgraph.encoder import load_encoder
from askgraph.graphs.catalog import SAMPLE
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.manifest import MANIFEST_FILE, graph_folder
from askgraph.parsers.models import CURRENT_FILE
from askgraph.pipeline import Pipeline
from demo.room.access import is_host
from demo.room.door import admit
from demo.room.fairness import VisitorPipeline
from demo.room.waiting import queue_as
from demo.visit import current_visit

_ENCODER_MB = 23
_MOST_OPEN = 8
_FIRST_QUESTION = "What is the capital of France?"
_open: WeakValueDictionary[object, Pipeline] = WeakValueDictionary()
"""What `_pipeline` holds, so that a run that need not wait draws no sign of waiting."""


def open_pipeline() -> Pipeline:
    """The present visitor's, with their pending corrections and their limits, or the host's."""
    joined = admit()
    visitor = None if is_host() else joined
    queue_as(visitor)
    name = current_visit().graph
    shared = _open.get(_key(name)) or _open_in_sight(name)
    return VisitorPipeline(shared, visitor) if visitor else shared


def warm_up(name: str) -> None:
    """Does what the first visitor's first question would wait for. It draws nothing."""
    pipeline = _pipeline(*_key(name))
    if not is_live(pipeline):
        pipeline.ask(_FIRST_QUESTION)


def _open_in_sight(name: str) -> Pipeline:
    _fetch_encoder()
    with st.spinner("Opening the graph. The first time can take a minute.", show_time=True):
        return _pipeline(*_key(name))


def is_live(pipeline: Pipeline) -> bool:
    """Whether the graph is behind an endpoint."""
    return not isinstance(pipeline.graph, EmbeddedGraph)


def asking_spinner(pipeline: Pipeline) -> AbstractContextManager[None]:
    live = "Asking the service. The very first question also learns its relations, which is slow."
    if is_live(pipeline):
        return st.spinner(live, show_time=True)
    return st.spinner("Looking for the answer.")


@st.cache_resource(show_spinner=False, max_entries=_MOST_OPEN)
def _pipeline(name: str, db: str, revision: tuple[int, ...]) -> Pipeline:
    pipeline = Pipeline.open(name, db=db)
    pipeline.feedback.prepare()
    _open[name, db, revision] = pipeline
    _spare_libraries_from_collection()
    return pipeline


@cache
def _spare_libraries_from_collection() -> None:
    """Each full collection would go through all their objects, with every visitor waiting."""
    gc.freeze()


def _key(name: str) -> tuple[str, str, tuple[int, ...]]:
    return name, str(settings.feedback_db()), _revision(name)


def _revision(name: str) -> tuple[int, ...]:
    """Changes when the graph is loaded or trained again while the app runs."""
    files = (CURRENT_FILE,) if name == SAMPLE else (CURRENT_FILE, MANIFEST_FILE)
    paths = (graph_folder(name) / file for file in files)
    return tuple(path.stat().st_mtime_ns for path in paths if path.exists())


def _fetch_encoder() -> None:
    bar = st.empty()
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load_encoder)
        while not wait([loading], timeout=1).done:
            if (size := _megabytes_fetched()) < _ENCODER_MB and not settings.encoder_folder():
                text = f"Downloading the sentence encoder, once: {size:.0f} of {_ENCODER_MB} MB"
                bar.progress(size / _ENCODER_MB, text)
    bar.empty()
    loading.result()


def _megabytes_fetched() -> float:
    try:
        return sum(path.stat().st_size for path in (settings.home() / "encoder").rglob("*")) / 1e6
    except FileNotFoundError:  # A finished file was moved to its place meanwhile.
        return _ENCODER_MB
