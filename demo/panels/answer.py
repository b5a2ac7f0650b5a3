"""The answer, how the question was read, and what to try when it was not understood."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from askgraph.parsers.base import Reading
from askgraph.pipeline import Pipeline
from askgraph.repair.drafts import Draft
from askgraph.result import Result
from demo.exhibit import exhibit_of
from demo.markup import Tone, heading, muted, notice, show, tag
from demo.panels.choices import reading_choices
from demo.visit import Case

_TONES: dict[str, Tone] = {"unsure": "warning", "no_answer": "info", "error": "error"}
_SUGGESTIONS = 3
_SORTING = f"<script>{(Path(__file__).parents[1] / 'sorting.js').read_text()}</script>"


def answer(pipeline: Pipeline, case: Case) -> None:
    result = case.shown
    is_chosen = result is not case.asked
    if result.answers:
        show(exhibit_of(pipeline, result).markup, style="answer")
    if len(result.rows) > 1:
        st.html(_SORTING, unsafe_allow_javascript=True)
    if result.status != "answered":
        notice(_TONES[result.status], result.message)
    elif result.message:
        show(muted(result.message))
    if reading := result.reading:
        sureness = "your choice" if is_chosen else f"{reading.confidence:.0%} confident"
        show(muted("Read as: "), reading.text, tag("span", sureness, style="badge"))
        if reading.taught:
            show(muted(str(reading.taught)))


def did_you_mean(pipeline: Pipeline, case: Case) -> None:
    if case.shown.status != "unsure" or case.saved or case.draft:
        return
    others = [reading for reading in case.asked.readings if reading.sparql != case.shown.sparql]
    if not others:
        return
    case.rivals = case.rivals or Draft(pipeline, case.asked)
    heading("Did you mean")
    if chosen := reading_choices(case.rivals, others[:_SUGGESTIONS], f"meant-{case.key}"):
        case.shown = _as_chosen(pipeline, case.shown.question, chosen)
        st.rerun()


def _as_chosen(pipeline: Pipeline, question: str, reading: Reading) -> Result:
    """The user's own choice is no guess, whatever askgraph thought of it."""
    return pipeline.show(question, replace(reading, confidence=1.0, unexplained=()))
