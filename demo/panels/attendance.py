"""What the host sees of the room: its address, its visitors and their questions."""

import streamlit as st

from askgraph.feedback.roster import Roster
from askgraph.pipeline import Pipeline
from askgraph.repair.log import QuestionLog
from demo.markup import Html, counted, joined, muted, notice, show, table, tag
from demo.room.announcing import address_to_hand_out
from demo.room.identity import hosting, remove
from demo.room.mode import is_shared
from demo.visit import current_visit

_QUESTIONS_SHOWN = 100


def invitation() -> None:
    """The passcode is left out: this page may be on a projector."""
    if is_shared():
        show(muted("Others join at "), tag("strong", address_to_hand_out()), style="question")
    else:
        st.caption(
            "Only this machine can reach the app. `askgraph serve --host 0.0.0.0` shares it."
        )


def visitors(pipeline: Pipeline) -> None:
    hosts = hosting()
    present = [a for a in Roster(pipeline.feedback).attendance() if a.visitor not in hosts]
    if not present:
        notice("info", "No one has joined yet.")
        return
    st.caption(f"{counted(len(present), 'visitor')}, the latest to join first.")
    rows = ([a.visitor.name, f"{a.questions:,}", f"{a.pending:,}"] for a in present)
    show(table(rows, ("Name", "Questions", "Pending corrections")))
    by_id = {attendance.visitor.id: attendance.visitor for attendance in present}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Remove a visitor, and decline what they have pending",
            list(by_id),
            index=None,
            format_func=lambda number: by_id[number].name,
            key="unwanted",
        )
        if st.button("Remove", disabled=chosen is None) and chosen:
            remove(by_id[chosen], current_visit().author)
            st.rerun()


def latest_questions(pipeline: Pipeline) -> None:
    askings = QuestionLog(pipeline.feedback).latest(_QUESTIONS_SHOWN)
    if not askings:
        notice("info", "No one has asked anything yet.")
        return
    st.caption(f"The latest {counted(len(askings), 'question')}, newest first.")
    show(
        table(
            [noted(a.question, a.name or "host", a.graph, a.status.replace("_", " "))]
            for a in askings
        )
    )


def noted(question: str, *notes: str) -> Html:
    """One cell and not several, so that it fits a phone."""
    return joined([tag("div", question), muted(" · ".join(notes))])
