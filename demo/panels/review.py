"""The reviewer's screen: one annotator's decision, to accept or to send back."""

import streamlit as st

from askgraph.feedback.queue import Queue
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from demo.cells import answer_markup
from demo.failures import reported
from demo.markup import muted, notice, show
from demo.panels.fixer import newest_of, taught_parts
from demo.panels.steps import sparql
from demo.room.access import host_only
from demo.visit import current_visit

_MOST_OFFERED = 200
_DECISIONS = {
    "fixed": "fixed the answer to",
    "confirmed": "accepted the answer",
    "rejected": "marked this answer as wrong",
    "unanswerable": "says that it cannot be answered",
}


def review(pipeline: Pipeline, queue: Queue) -> None:
    if not host_only("review decisions"):
        return
    reviewer = current_visit().author
    items = {item.id: item for item in queue.items("done", most=_MOST_OFFERED)}
    if not items:
        notice("info", "No decision is waiting for review.")
        return
    progress = queue.progress()
    chosen = st.selectbox(
        f"Waiting for review: {progress.done - progress.accepted:,}",
        list(items),
        format_func=lambda number: f"{items[number].question} ({items[number].annotator})",
    )
    item = items[chosen]
    assert item.correction is not None
    key = f"{item.id}-{item.correction}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if st.button("Accept", f"approve-{key}", type="primary", shortcut="A"):
            queue.accept(item, reviewer)
            st.rerun()
        is_sent_back = st.button("Send back", f"return-{key}", shortcut="B")
        note = st.text_input("Note for the annotator, if you send it back", key=f"note-{key}")
    if is_sent_back:
        queue.send_back(item, reviewer, note.strip())
        st.rerun()
    with st.container(border=True):
        show(item.question, style="question")
        with reported():
            decision(pipeline, pipeline.feedback.get(item.correction))


def decision(pipeline: Pipeline, correction: Correction) -> None:
    """What someone said of a question, and what that teaches."""
    show(muted(f"{correction.author} {_DECISIONS[correction.verdict]}"))
    if correction.sparql:
        with st.spinner("Running its query.", show_time=True):
            result = current_visit().result_of(pipeline, correction)
        show(answer_markup(result), style="answer")
        with st.expander("SPARQL", type="compact"):
            sparql(result)
    if template := correction.template:
        show(muted("It teaches: "), template.wording)
        taught_parts(template)
        if others := newest_of(pipeline.feedback.disagreeing(correction.graph, template)):
            notice(
                "warning", f"This one, #{correction.id}, disagrees with {others}. The newest wins."
            )
