"""Lists of things to choose from with one click."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import streamlit as st

from askgraph.parsers.base import Reading
from askgraph.repair.drafts import Draft
from demo.cells import preview
from demo.markup import Html, joined, muted, show, tag

SHOWN = 6


def choice(key: str, *markup: str) -> bool:
    """A row that says what is on offer. True if its button was clicked."""
    row = st.container(
        key=f"choice-{key}", horizontal=True, wrap=False, vertical_alignment="center"
    )
    with row:
        is_clicked = st.button("Use", key=key)
        show(*markup)
    return is_clicked


def reading_choices(draft: Draft, readings: Sequence[Reading], key: str) -> Reading | None:
    """The first few readings that have results, each with a preview of them."""
    chosen, shown = None, 0
    for reading in readings[: 2 * SHOWN]:
        outcome = draft.outcome(reading)
        if outcome.answers:
            # Keyed by the query, so that a click cannot land on a row that has changed.
            row_key = f"{key}-{hash(reading.sparql)}"
            if choice(row_key, _contrasted(reading, draft.result.reading), muted(preview(outcome))):
                chosen = reading
            if (shown := shown + 1) == SHOWN:
                break
    if not shown:
        st.caption("Nothing of this kind leads to a result.")
    return chosen


def _contrasted(reading: Reading, current: Reading | None) -> Html:
    """The reading's text, with the words that set it apart from the current one in bold."""
    words = reading.text.split()
    old, new = (
        [w.strip("(),").lower() for w in r.text.split()] for r in (current or reading, reading)
    )
    parts = []
    for change, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if text := " ".join(words[start:end]):
            parts.append(text if change == "equal" else tag("strong", text))
    return tag("div", joined(parts, " "))
