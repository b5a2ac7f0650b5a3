"""Puts questions into the queue, and takes the corrections out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import read_questions
from askgraph.feedback.queue import Queue
from askgraph.files import format_suffix
from askgraph.pipeline import Pipeline
from askgraph.repair.exchange import export_text
from demo.failures import reported
from demo.markup import counted, heading, notice
from demo.room.access import host_only
from demo.room.mode import is_shared
from demo.visit import current_visit

_MOST_MEGABYTES = 50


def add_questions(queue: Queue) -> None:
    if not host_only("add questions to the queue"):
        return
    if news := current_visit().news.get("queueing"):
        with st.container(horizontal=True, vertical_alignment="center"):
            notice("good", news)
            st.button("Start annotating", type="primary", on_click=_start_annotating)
    heading("From what people asked")
    st.caption("Questions that were marked wrong or got no sure answer, the most useful first.")
    for_all = is_shared() and st.checkbox("Hand them to visitors too, without the askers' names")
    if st.button("Queue the doubtful questions"):
        _add(partial(queue.add_doubtful, is_private=not for_all))
    left, right = st.columns(2, gap="large")
    with left:
        heading("From a file")
        upload = st.file_uploader(
            "Text with one question a line, CSV, or QALD JSON",
            ["txt", "csv", "tsv", "json"],
            max_upload_size=_MOST_MEGABYTES,
        )
        if st.button("Queue the file", disabled=upload is None) and upload:
            _add(lambda: queue.add(_questions_in(upload.name, upload.getvalue())))
    with right, st.form("typed-questions", border=False):
        heading("Typed or pasted")
        typed = st.text_area("One question a line")
        if st.form_submit_button("Queue these"):
            _add(lambda: queue.add(_questions_in("The text", typed.encode())))


def _start_annotating() -> None:
    current_visit().news.pop("queueing", None)
    st.session_state["correcting"] = "Annotate"


def _add(add: Callable[[], int]) -> None:
    news = current_visit().news
    news.pop("queueing", None)
    with reported(), st.spinner("Adding the questions.", show_time=True):
        news["queueing"] = f"Added {counted(add(), 'new question')} to the queue."
        st.rerun()


def _questions_in(name: str, content: bytes) -> list[str]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"questions{format_suffix(Path(name)) or '.txt'}"
        path.write_bytes(content)
        try:
            return read_questions(path)
        except AskgraphError as error:
            raise AskgraphError(str(error).replace(str(path), name)) from error


def export(pipeline: Pipeline) -> None:
    if not host_only("download the corrections"):
        return
    graph = pipeline.graph.name
    st.caption(
        "This graph's corrections in force, without those that await approval. "
        "`askgraph train` and `askgraph corrections import` read both formats."
    )
    with st.container(horizontal=True):
        for title, suffix in (("Download QALD JSON", ".json"), ("Download CSV", ".csv")):
            text = partial(export_text, pipeline.feedback, graph, suffix)
            st.download_button(title, text, f"{graph}-corrections{suffix}", on_click="ignore")
