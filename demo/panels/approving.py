"""The host's screen for visitors' corrections: one at a time, or many at once."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from askgraph.feedback.pending import decide, next_pending, pending_counts
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from demo.failures import reported
from demo.markup import counted, heading, muted, notice, show, table
from demo.panels.attendance import noted
from demo.panels.review import decision
from demo.visit import current_visit

_LISTED = 50


def approvals(pipeline: Pipeline) -> None:
    _carry_out(pipeline)
    by_author, others = Counter[str](), Counter[str]()
    for (graph, author), count in pending_counts(pipeline.feedback).items():
        if graph == pipeline.graph.name:
            by_author[author] = count
        else:
            others[graph] += count
    waiting = next_pending(pipeline.feedback, pipeline.graph.name, 1)
    show(muted(current_visit().news.get("approving", "")))
    if others:
        counts = ", ".join(f"{count} on {graph}" for graph, count in others.items())
        notice("info", f"Waiting on other graphs: {counts}. Choose the graph in the sidebar.")
    if not waiting:
        notice("info", "No correction of this graph is waiting.")
        return
    first = waiting[0]
    st.caption(
        f"{counted(by_author.total(), 'correction')} waiting. Approving one applies it to "
        "everyone, and shows them its question and its author's name."
    )
    with st.container(horizontal=True):
        _button("Approve", [first], True, shortcut="A")
        _button("Decline", [first], False, shortcut="D")
    with st.container(border=True):
        show(first.question, style="question")
        with reported():
            decision(pipeline, first)
    if by_author.total() > 1:
        _in_bulk(pipeline, sorted(by_author))


def _in_bulk(pipeline: Pipeline, authors: Sequence[str]) -> None:
    heading("Many at once")
    author = st.selectbox("Whose", authors, index=None, placeholder="Everyone's", key="whose")
    listed = next_pending(pipeline.feedback, pipeline.graph.name, _LISTED, author)
    show(table([noted(c.question, c.author, c.verdict)] for c in listed))
    with st.container(horizontal=True):
        _button("Approve those listed", listed, True)
        _button("Decline those listed", listed, False)


def _button(
    title: str, shown: Sequence[Correction], is_approved: bool, shortcut: str | None = None
) -> None:
    """A callback gets what was on the screen, and not what has come in since."""
    ids = tuple(correction.id for correction in shown)
    st.button(
        title,
        f"{title}-{hash(ids)}",
        type="primary" if is_approved and shortcut else "secondary",
        shortcut=shortcut,
        on_click=st.session_state.__setitem__,
        args=("decided", (ids, is_approved)),
    )


def _carry_out(pipeline: Pipeline) -> None:
    visit = current_visit()
    if decided := st.session_state.pop("decided", None):
        ids, is_approved = decided
        count = counted(decide(pipeline.feedback, ids, is_approved, visit.author), "correction")
        visit.news["approving"] = f"{'Approved' if is_approved else 'Declined'} {count}."
        st.rerun()
