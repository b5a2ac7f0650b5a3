"""The buttons under an answer: "Right" and "Fix it"."""

import streamlit as st

from askgraph.feedback.records import Correction
from askgraph.graphs.catalog import SAMPLE
from askgraph.pipeline import Pipeline
from askgraph.repair.drafts import Draft
from askgraph.repair.teaching import Teacher
from askgraph.result import Result
from demo.markup import notice
from demo.panels.fixer import fixer
from demo.panels.question import ask_next
from demo.visit import Case, current_visit

_THANKS = {
    "fixed": "Saved. Questions like this one are now read your way.",
    "confirmed": "Saved as right.",
    "rejected": "Marked as wrong. That reading will not come first again.",
    "unanswerable": "Saved as a question that this graph cannot answer.",
}
_PENDING = " It applies to you now, and to everyone when the host approves it."


def verdict(pipeline: Pipeline, case: Case) -> None:
    if case.shown.status == "error":
        return
    if case.saved:
        _receipt(pipeline, case, case.saved)
    elif case.draft:
        _repair(pipeline, case)
    else:
        with st.container(horizontal=True):
            is_right = st.button("Right", f"right-{case.key}", icon=":material/check:")
            is_wrong = st.button("Fix it", f"fix-{case.key}", icon=":material/build:")
            _wikidata_offer(case.shown)
        if is_right:
            _save(pipeline, case, approval(pipeline, case, current_visit().author))
        if is_wrong:
            case.draft = Draft(pipeline, case.shown)
            st.rerun()


def _wikidata_offer(result: Result) -> None:
    if result.graph == SAMPLE and result.status != "answered":
        st.button("Ask Wikidata instead", on_click=ask_next, args=(result.question, "wikidata"))


def approval(pipeline: Pipeline, case: Case, author: str) -> Correction:
    """To approve of a "Did you mean" is to fix the first answer, not to confirm it."""
    if case.shown.sparql == case.asked.sparql:
        return Teacher(pipeline).draft_confirmation(case.asked, author)
    return Draft(pipeline, case.shown).correction(author)


def _repair(pipeline: Pipeline, case: Case) -> None:
    teacher, author = Teacher(pipeline), current_visit().author
    if correction := fixer(case):
        _save(pipeline, case, correction)
    with st.container(horizontal=True):
        if case.shown.reading and st.button("Just mark it wrong", f"reject-{case.key}"):
            _save(pipeline, case, teacher.draft_rejection(case.shown, author))
        if st.button("It can't be answered", f"unanswerable-{case.key}"):
            _save(pipeline, case, teacher.draft_unanswerable(case.shown.question, author))


def _save(pipeline: Pipeline, case: Case, correction: Correction) -> None:
    case.saved, case.draft = Teacher(pipeline).save(correction), None
    if correction.verdict != "confirmed":
        # The answer that the next person will get, and not merely the draft's.
        case.asked = case.shown = pipeline.ask(correction.question)
    st.rerun()


def _receipt(pipeline: Pipeline, case: Case, saved: Correction) -> None:
    visit = current_visit()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        notice("good", _THANKS[saved.verdict], _PENDING if saved.state == "pending" else "")
        if st.button("Undo", f"undo-{case.key}"):
            pipeline.feedback.undo(saved.id, visit.author)
            result = pipeline.ask(saved.question)
            visit.on_ask_page = Case(result, result)
            st.rerun()
        if saved.verdict == "rejected" and st.button("Judge this answer", f"again-{case.key}"):
            visit.on_ask_page = Case(case.shown, case.shown)
            st.rerun()
