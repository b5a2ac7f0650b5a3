"""The annotator's screen: one queued question, and a key for each decision."""

from itertools import islice

import streamlit as st

from askgraph.feedback.memory import may_bear_on
from askgraph.feedback.queue import Item, Queue
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from askgraph.repair.drafts import Draft
from askgraph.repair.teaching import Teacher
from demo.cells import preview
from demo.markup import counted, muted, notice, show
from demo.opening import asking_spinner, is_live
from demo.panels.answer import answer, did_you_mean
from demo.panels.fixer import fixer
from demo.panels.sidebar import set_author
from demo.panels.steps import highlighted, steps
from demo.panels.verdict import approval
from demo.room.access import is_host
from demo.room.door import admit
from demo.visit import Case, current_visit

_DONE = {"fixed": "Fixed", "confirmed": "Accepted", "unanswerable": "Marked as unanswerable"}
_MOST_TRIED, _MOST_TRIED_LIVE, _MOST_READ = 20, 3, 500


def name_form() -> None:
    """Stops the page until the visitor has a name."""
    if admit() or current_visit().author:
        return
    with st.form("naming"):
        st.write("Go through a list of questions, and accept or fix each answer with one key.")
        st.text_input("Who is annotating?", key="annotator", placeholder="Your name")
        st.caption("Your decisions are saved under it, and it brings you back to your place.")
        st.form_submit_button(
            "Start", type="primary", on_click=lambda: set_author(st.session_state["annotator"])
        )
    st.stop()


def progress(queue: Queue) -> None:
    total, done, accepted, by_annotator = queue.progress()
    if total:
        yours = by_annotator.get(current_visit().author, 0)
        text = f"{done:,} of {total:,} done, {yours:,} by you, {accepted:,} reviewed"
        st.progress(done / total, text)


def workbench(pipeline: Pipeline, queue: Queue) -> None:
    visit = current_visit()
    item = queue.claim(visit.author)
    if item is None:
        visit.in_queue = None
        _nothing_waiting(queue)
        return
    with asking_spinner(pipeline):
        if visit.in_queue is None or visit.in_queue[0] != item.id:
            visit.in_queue = item.id, Case.ask(pipeline, item.question)
    case = visit.in_queue[1]
    show(muted(visit.news.get("workbench", "Is this answer right?")))
    # Above the answer, whatever its length, so that they stay under the mouse.
    if not case.draft:
        _decisions(pipeline, queue, item, case)
    if item.reviewer:
        notice("warning", f"Sent back by {item.reviewer}{': ' + item.note if item.note else '.'}")
    with st.container(border=True):
        show(highlighted(case.shown), style="question")
        if case.draft:  # A long list would push the ways to fix it out of sight.
            show(muted("Now: "), preview(case.shown))
        else:
            answer(pipeline, case)
    did_you_mean(pipeline, case)
    if case.draft and (correction := fixer(case)):
        _finish(pipeline, queue, item, correction)
    with st.expander("Entities and SPARQL"):
        steps(case.shown)


def _nothing_waiting(queue: Queue) -> None:
    has_any = bool(queue.progress().total)
    if not is_host():
        next_step = "The host can add some."
    elif has_any:
        next_step = "Check the decisions under “Review”, or download them under “Export”."
    else:
        next_step = "Add some under “Add questions”."
    show(muted(current_visit().news.get("workbench", "")))
    notice("info", f"No question is waiting for you. {next_step}")
    if has_any:
        _undo_button(queue, "last")


def _decisions(pipeline: Pipeline, queue: Queue, item: Item, case: Case) -> None:
    visit, has_failed = current_visit(), case.shown.status == "error"
    with st.container(horizontal=True):
        if st.button("Accept", f"a-{case.key}", type="primary", shortcut="A", disabled=has_failed):
            _finish(pipeline, queue, item, approval(pipeline, case, visit.author))
        if st.button("Fix", f"f-{case.key}", shortcut="F", disabled=has_failed):
            case.draft = Draft(pipeline, case.shown)
            st.rerun()
        if st.button("Skip", f"s-{case.key}", shortcut="S"):
            queue.skip(item)
            visit.in_queue, visit.news["workbench"] = None, f"Skipped “{item.question}”"
            st.rerun()
        if st.button("Can't be answered", f"n-{case.key}", shortcut="N"):
            correction = Teacher(pipeline).draft_unanswerable(item.question, visit.author)
            _finish(pipeline, queue, item, correction)
        _undo_button(queue, case.key)
        if has_failed and st.button("Ask again", f"again-{case.key}"):
            visit.in_queue = None
            st.rerun()


def _undo_button(queue: Queue, key: str) -> None:
    visit = current_visit()
    if st.button("Undo", f"u-{key}", shortcut="U"):
        item = queue.undo(visit.author)
        visit.in_queue = None
        visit.news["workbench"] = "Taken back." if item else "There is nothing to undo."
        st.rerun()


def _finish(pipeline: Pipeline, queue: Queue, item: Item, correction: Correction) -> None:
    visit = current_visit()
    saved = queue.finish(item, correction)
    visit.in_queue = None
    visit.news["workbench"] = news = f"{_DONE[saved.verdict]}: “{item.question}”"
    with st.spinner("Trying it on the rest of the queue."):
        visit.news["workbench"] = f"{news} {_effect(pipeline, queue, saved)}"
    st.rerun()


def _effect(pipeline: Pipeline, queue: Queue, saved: Correction) -> str:
    """Only the first few similar questions are tried, as the next decision waits for this."""
    most = _MOST_TRIED_LIVE if is_live(pipeline) else _MOST_TRIED
    waiting = [item.question for item in queue.items("open", "claimed", most=_MOST_READ)]
    similar = list(islice((q for q in waiting if may_bear_on(saved, q)), most + 1))
    changed = len(Teacher(pipeline).changed_by(saved, similar[:most]))
    if len(similar) > most:
        return f"It changed {changed} of the next {most} queued questions that are like it."
    if changed and len(waiting) == _MOST_READ:
        return f"It changed {changed} of the next {_MOST_READ} queued questions."
    return f"It changed {counted(changed, 'other queued question')}." if changed else ""
