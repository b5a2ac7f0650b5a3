"""The reviewer's screen: one annotator's decision, to accept or to send back."""

import streamlit as st

from askgraph.feedback.queue import Queue
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from demo.cells import answer_markup
from demo.failures import reported
from demo.markup import muted, notice, show
from demo.panels.steps import sparql
from demo.visit import current_visit

_DECISIONS = {
    "fixed": "fixed the answer to",
    "confirmed": "accepted the answer",
    "unanswerable": "says that it cannot be answered",
}


def review(pipeline: Pipeline, queue: Queue) -> None:
    reviewer = current_visit().author
    items = {item.id: item for item in queue.items("done")}
    if not items:
        notice("info", "No decision is waiting for review.")
        return
    chosen = st.selectbox(
        f"Waiting for review: {len(items):,}",
        list(items),
        format_func=lambda number: f"{items[number].question} ({items[number].annotator})",
    )
    item = items[chosen]
    assert item.correction is not None
    with st.container(border=True):
        show(item.question, style="question")
        with reported():
            _decision(pipeline, pipeline.feedback.get(item.correction))
    key = f"{item.id}-{item.correction}"
    note = st.text_input("Note for the annotator, if you send it back", key=f"note-{key}")
    with st.container(horizontal=True):
        if st.button("Accept", f"approve-{key}", type="primary", shortcut="A"):
            queue.accept(item, reviewer)
            st.rerun()
        if st.button("Send back", f"return-{key}", shortcut="B"):
            queue.send_back(item, reviewer, note.strip())
            st.rerun()


def _decision(pipeline: Pipeline, correction: Correction) -> None:
    show(muted(f"{correction.author} {_DECISIONS[correction.verdict]}"))
    if correction.sparql:
        result = current_visit().result_of(pipeline, correction)
        show(answer_markup(result), style="answer")
        with st.expander("SPARQL", type="compact"):
            sparql(result)
