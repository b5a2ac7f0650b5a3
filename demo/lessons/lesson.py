"""What a lesson is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from askgraph.errors import AskgraphError
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.linking.mentions import LinkedQuestion
from askgraph.pipeline import Pipeline
from askgraph.result import Result


class Check(NamedTuple):
    is_passed: bool
    message: str


Report = Callable[[Check], None]
"""Shows a check's outcome at this point of the page, and records a pass."""


@dataclass(frozen=True)
class Lesson:
    key: str
    """Its name in the page's address."""
    tab: str
    title: str
    text: str
    """Markdown, as are the task and the hint."""
    task: str
    hint: str
    exercise: Callable[[Pipeline, Report], None]


def question_form(key: str, example: str, button: str = "Try it") -> tuple[str, bool]:
    """The question, and whether it is the learner's own attempt and not the opening example."""
    st.session_state.setdefault(f"lesson-{key}", example)
    with st.form(f"form-{key}", border=False), st.container(horizontal=True, wrap=False):
        question = st.text_input(
            "Your question",
            key=f"lesson-{key}",
            max_chars=LONGEST_QUESTION,
            label_visibility="collapsed",
            persist_state="session",
        ).strip()
        is_sent = st.form_submit_button(button, type="primary", width=90)
    return question, is_sent or question != example


def answered(pipeline: Pipeline, question: str, parser: str) -> Result:
    """A failure is raised, so that it is not judged as an attempt."""
    result = pipeline.ask(question, parser)
    if result.status == "error":
        raise AskgraphError(result.message)
    return result


def linked(pipeline: Pipeline, question: str) -> LinkedQuestion:
    return pipeline.linker.link(question, pipeline.graph.view())
