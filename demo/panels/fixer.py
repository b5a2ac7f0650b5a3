"""The repair of one answer: ways to change it, and beside them what saving would teach."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from askgraph.feedback.records import Correction
from askgraph.feedback.template import Template
from askgraph.repair.drafts import Draft
from askgraph.repair.teaching import Preview
from demo.cells import preview
from demo.failures import reported
from demo.markup import counted, heading, muted, notice, show, table, tag
from demo.panels import ways
from demo.visit import Case, current_visit

SPARQL = "SPARQL"
_MOST_NAMED = 3
_WAYS: dict[str, Callable[[Draft, str], Draft | None]] = {
    "Other readings": ways.other_readings,
    "Entities": ways.entities,
    "Relation": partial(ways.edits, "relation"),
    "Hops": partial(ways.edits, "hop"),
    "Constraints": partial(ways.edits, "constraint"),
    "List, count, yes/no": partial(ways.edits, "head"),
    "Give the answer": ways.right_answer,
    SPARQL: ways.sparql_editor,
}


def fixer(case: Case, first_way: str = "") -> Correction | None:
    """Works on `case.draft`. Returns the correction, unsaved, once "Save" is clicked."""
    draft = case.draft
    assert draft is not None
    key = f"{case.key}-{draft.serial}"
    with st.container(border=True, key="fixer"):
        heading("What should change?")
        way = st.segmented_control(
            "What should change?",
            list(_WAYS),
            default=first_way or ("Other readings" if case.shown.readings else "Entities"),
            required=True,
            key=f"way-{case.key}",
            persist_state="session",
            label_visibility="collapsed",
            wrap=True,
        )
        left, right = st.columns([11, 9], gap="large")
        with left, reported():
            if changed := _WAYS[way](draft, key):
                case.draft = changed
                st.rerun()
        with right:
            buttons = st.container()  # On top, as a long preview would push them out of sight.
            with reported():
                _outcome(draft)
            is_untried = way == SPARQL and ways.has_untried_sparql(draft, key)
            with buttons:
                return _buttons(case, draft, key, is_untried)


def _outcome(draft: Draft) -> None:
    result = draft.result
    if draft.previous is None:
        st.caption("Choose a change. You will see its answer here before anything is saved.")
        return
    heading("Your fix")
    if not result.answers:
        notice("warning", result.message or "This query has no result.")
    if result.reading is None:
        st.caption("Choose a relation next.")
        return
    if result.answers:
        show(tag("div", tag("strong", preview(result))), muted(result.reading.text), style="fix")
    _lesson(draft.preview)


def _lesson(lesson: Preview) -> None:
    template = lesson.template
    heading("It will learn")
    show(template.wording, style="template")
    taught_parts(template)
    with st.expander("The template's query", type="compact"):
        st.code(template.pattern, language="sparql", wrap_lines=True)
    if lesson.trials:
        heading("Tried on others")
        show(table([muted(trial.question), preview(trial)] for trial in lesson.trials))
    elif not template.slots:
        st.caption("The question and the query share no value, so this fixes this question only.")
    if lesson.conflicts:
        notice("warning", f"It will overrule {newest_of(lesson.conflicts)}.")


def newest_of(corrections: Sequence[Correction]) -> str:
    """Names a few. A common wording may have been confirmed hundreds of times."""
    named = ", ".join(f"#{other.id} (“{other.question}”)" for other in corrections[-_MOST_NAMED:])
    older = len(corrections) - _MOST_NAMED
    return f"{named} and {counted(older, 'older one')}" if older > 0 else named


def taught_parts(template: Template) -> None:
    parts = [f"“{name.text}” as a name" for name in template.names]
    parts += [f"“{phrase.text}” as a relation" for phrase in template.phrases]
    if parts:
        show(muted(f"In other questions too: {', '.join(parts)}."))


def _buttons(case: Case, draft: Draft, key: str, is_untried: bool) -> Correction | None:
    is_ready = bool(draft.previous and draft.result.reading) and not is_untried
    with st.container(horizontal=True):
        is_saved = st.button(
            "Save", f"save-{key}", type="primary", disabled=not is_ready, shortcut="Ctrl+S"
        )
        if draft.previous and st.button("Back", f"back-{key}"):
            case.draft = draft.previous
            st.rerun()
        if st.button("Cancel", f"cancel-{key}"):
            case.draft = None
            st.rerun()
    if is_untried:
        st.caption("Try the edited query before you save it.")
    if is_saved and is_ready:
        with reported():
            return draft.correction(current_visit().author)
    return None
