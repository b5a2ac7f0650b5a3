"""The ways to change a draft. Each returns the new draft once one is chosen."""

from collections.abc import Sequence

import streamlit as st

from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.graphs.spelling import name_key, name_words
from askgraph.parsers.base import Reading
from askgraph.repair.drafts import Draft
from askgraph.repair.edits import EditKind
from demo.cells import described
from demo.markup import muted, show, tag
from demo.panels.choices import SHOWN, choice, reading_choices
from demo.panels.steps import id_labels

_HINTS: dict[EditKind, str] = {
    "relation": "Use another relation, or turn one round.",
    "hop": "Go one step further from the answers, or one step less far.",
    "constraint": "Narrow the answers down, or drop or reverse a condition.",
    "head": "List the answers, count them, or ask yes or no.",
}
_EMPTY_QUERY = "SELECT DISTINCT ?answer WHERE {\n  \n}"


def other_readings(draft: Draft, key: str) -> Draft | None:
    st.caption("Other ways to read the question.")
    return _chosen(draft, draft.other_readings, f"reading-{key}")


def edits(kind: EditKind, draft: Draft, key: str) -> Draft | None:
    with st.spinner("Looking for changes that lead to results."):
        readings = draft.edits(kind)
    if not readings and draft.query is None:
        st.caption("There is no query to change by clicks yet. Choose a relation or a reading.")
        return None
    st.caption(_HINTS[kind])
    if len(readings) > SHOWN:
        wanted = st.text_input(
            "Filter",
            key=f"filter-{kind}-{key}",
            placeholder=f"Filter all {len(readings):,} choices by a word",
            label_visibility="collapsed",
            live=True,
        )
        words = name_words(wanted)
        readings = [r for r in readings if all(word in name_key(r.text) for word in words)]
    return _chosen(draft, readings, f"{kind}-{key}")


def entities(draft: Draft, key: str) -> Draft | None:
    span = st.selectbox(
        "Which words name something?",
        draft.spans,
        format_func=lambda span: draft.question[slice(*span)],
        key=f"span-{key}",
    )
    if span is None:
        return None
    wanted = st.text_input(
        "What do they name?",
        key=f"search-{key}",
        placeholder="Search by name, or paste an id or IRI",
        max_chars=LONGEST_QUESTION,
    ).strip()
    linked = next((s.candidates for s in draft.result.spans if (s.start, s.end) == span), ())
    found = draft.entities(wanted or draft.question[slice(*span)])
    candidates = {v.value: v for v in (found if wanted else (*linked, *found)) if v.is_entity}
    if not candidates:
        st.caption("The graph has nothing by that name. Try another spelling, or an id.")
    for iri, value in list(candidates.items())[: 2 * SHOWN]:
        in_use = tag("span", "in use", style="badge") if linked and iri == linked[0].value else ""
        if choice(f"entity-{key}-{hash(iri)}", described(value), in_use):
            return draft.with_entity(span, iri)
    return None


def right_answer(draft: Draft, key: str) -> Draft | None:
    typed = st.text_input(
        "The right answer, or one of them",
        key=f"answer-{key}",
        placeholder="A name, an id, a number or a date",
        max_chars=LONGEST_QUESTION,
    ).strip()
    if not typed:
        return None
    if any(name_key(answer.label) == name_key(typed) for answer in draft.result.answers):
        st.caption("The present query gives that already.")
    with st.spinner("Looking for queries that give it."):
        readings = draft.yielding(typed)
    if not readings:
        st.caption("No other query leads from the question to that. Check the entities.")
        return None
    return _chosen(draft, readings, f"yielding-{key}")


def sparql_editor(draft: Draft, key: str) -> Draft | None:
    text = st.text_area(
        "SPARQL query",
        draft.result.sparql or _EMPTY_QUERY,
        height=260,
        key=f"editor-{key}",
        persist_state="session",
        label_visibility="collapsed",
    )
    prefixes = ", ".join(draft.pipeline.graph.dialect.prefixes)
    show(muted(f"The first column is the answer. These prefixes are supplied: {prefixes}."))
    is_tried = st.button("Try it", f"try-{key}")
    if is_tried:
        with st.spinner("Running the query.", show_time=True):
            return draft.with_sparql(text)
    id_labels(draft.result)
    return None


def has_untried_sparql(draft: Draft, key: str) -> bool:
    return st.session_state.get(f"editor-{key}") not in (draft.result.sparql, _EMPTY_QUERY, None)


def _chosen(draft: Draft, readings: Sequence[Reading], key: str) -> Draft | None:
    reading = reading_choices(draft, readings, key)
    return draft.with_reading(reading) if reading else None
