"""The templates that corrections have taught: the list, one in detail, and its editor."""

from datetime import datetime

import streamlit as st

from askgraph.feedback.records import TemplateEntry
from askgraph.parsers.base import Reading
from askgraph.pipeline import Pipeline
from askgraph.repair.drafts import Draft
from askgraph.repair.teaching import Teacher
from askgraph.result import Result
from demo.cells import preview
from demo.failures import reported
from demo.markup import Html, counted, heading, joined, muted, notice, show, table, tag
from demo.panels.fixer import SPARQL, fixer, taught_parts
from demo.panels.steps import id_labels
from demo.room.access import host_only
from demo.visit import Case, current_visit

_ON_A_PAGE = 8


def template_browser(pipeline: Pipeline) -> None:
    visit = current_visit()
    if visit.in_editor and visit.in_editor[1].draft:
        _editor(pipeline, *visit.in_editor)
        return
    search = st.text_input(
        "Search",
        key="template-search",
        placeholder="Search by wording, query or author",
        label_visibility="collapsed",
        persist_state="page",
        live=True,
    )
    ids = pipeline.feedback.template_ids(pipeline.graph.name, search)
    if not ids:
        empty = "No templates yet. Each “Right” and each fix on the Ask page teaches one."
        notice("info", "No template matches." if search.strip() else empty)
        return
    chosen = visit.inspected if visit.inspected and visit.inspected in ids else ids[0]
    left, right = st.columns(2, gap="large")
    with left:
        _listing(pipeline, ids, chosen)
    with right, st.container(border=True, key="template"):
        _details(pipeline, pipeline.feedback.templates(pipeline.graph.name, [chosen])[0])


def _listing(pipeline: Pipeline, ids: list[int], chosen: int) -> None:
    heading(counted(len(ids), "template"))
    rows, pages = st.container(), -(-len(ids) // _ON_A_PAGE)
    first = (st.pagination(pages) - 1) * _ON_A_PAGE if pages > 1 else 0
    for entry in pipeline.feedback.templates(pipeline.graph.name, ids[first : first + _ON_A_PAGE]):
        number = entry.correction.id
        with rows.container(horizontal=True, wrap=False, vertical_alignment="center"):
            if st.button(f"#{number}", type="primary" if number == chosen else "secondary"):
                current_visit().inspected = number
                st.rerun()
            show(tag("div", entry.template.wording, _badge(entry)), muted(_record(entry)))


def _badge(entry: TemplateEntry) -> Html:
    if entry.correction.state == "off":
        return tag("span", "off", style="badge")
    if entry.correction.state == "pending":
        return tag("span", "awaits the host", style="badge")
    if entry.conflicts:
        return tag("span", "overruled" if entry.is_overruled else "conflict", style="badge")
    return joined([])


def _record(entry: TemplateEntry) -> str:
    uses, confirmations = counted(entry.uses, "use"), counted(entry.confirmations, "confirmation")
    return f"{uses}, {confirmations}, taught by {entry.correction.author or 'someone unnamed'}"


def _details(pipeline: Pipeline, entry: TemplateEntry) -> None:
    correction, template = entry.correction, entry.template
    show(template.wording, _badge(entry), style="question")
    if entry.conflicts:
        others = ", ".join(f"#{number}" for number in entry.conflicts)
        winner = max(correction.id, *entry.conflicts)
        notice("warning", f"It disagrees with {others}. The newest, #{winner}, wins.")
    _actions(pipeline, entry)
    st.code(template.pattern, language="sparql", wrap_lines=True)
    with reported():
        result = current_visit().result_of(pipeline, correction)
        id_labels(result)
        heading("Taught on")
        show(tag("div", correction.question), muted(preview(result)))
    taught_parts(template)
    heading("History")
    show(
        table(
            [muted(_minute(event.at)), f"#{event.correction} {event.action}", event.author]
            for event in reversed(pipeline.feedback.history(correction.id))
        )
    )


def _minute(moment: str) -> str:
    return f"{datetime.fromisoformat(moment):%Y-%m-%d %H:%M %Z}"


def _actions(pipeline: Pipeline, entry: TemplateEntry) -> None:
    visit, store, correction = current_visit(), pipeline.feedback, entry.correction
    if correction.state != "pending" and not host_only("change a template that applies to all"):
        return
    with st.container(horizontal=True):
        is_edited = st.button("Edit", f"edit-{correction.id}")
        if correction.state == "pending":
            if st.button("Withdraw", f"withdraw-{correction.id}"):
                store.undo(correction.id, visit.author)
                st.rerun()
        elif correction.state == "off":
            if st.button("Restore", f"restore-{correction.id}"):
                store.restore(correction.id, visit.author)
                st.rerun()
        elif st.button("Switch off", f"off-{correction.id}"):
            store.switch_off(correction.id, visit.author)
            st.rerun()
    if is_edited:
        # A query that no longer runs is the one most in need of an edit, so it is not run here.
        reading = Reading(correction.sparql, "", 1.0, "templates")
        result = Result(correction.question, correction.graph, "answered", reading=reading)
        result = visit.results.get(correction.id, result)
        draft = Draft(pipeline, result, correction.marks)
        visit.in_editor = correction.id, Case(result, result, draft)
        st.rerun()


def _editor(pipeline: Pipeline, replaced: int, case: Case) -> None:
    visit = current_visit()
    show(muted(f"Editing #{replaced}: "), case.shown.question, style="question")
    if correction := fixer(case, first_way=SPARQL):
        store, saved = pipeline.feedback, Teacher(pipeline).save(correction)
        visit.inspected, visit.in_editor = saved.id, None
        if store.get(replaced).state == "pending":
            store.undo(replaced, visit.author)
        elif saved.state == "active":  # The old one stays in the list, so that it can be restored.
            store.switch_off(replaced, visit.author)
        st.rerun()
