"""Questions to click: those that follow from an answer, and the graph's examples."""

import time
from collections.abc import Iterable

import streamlit as st

from askgraph.pipeline import Pipeline
from askgraph.result import Result
from askgraph.showing.suggestions import next_questions
from demo.examples import example_questions, has_ready_examples
from demo.exhibit import exhibit_of
from demo.failures import reported
from demo.markup import heading, label, muted, show
from demo.opening import asking_spinner, is_live
from demo.panels.question import ask_next

_RELATIONS_NAMED = 30


class _Allowance:
    """The processor time that suggestions may take unasked, so that a full room stays quick."""

    SHARE, MOST_SECONDS = 0.04, 1.5

    def __init__(self) -> None:
        self._paid_until = 0.0

    def is_left(self) -> bool:
        return self._paid_until - time.monotonic() < self.MOST_SECONDS / self.SHARE

    def spend(self, seconds: float) -> None:
        self._paid_until = max(self._paid_until, time.monotonic()) + seconds / self.SHARE


_allowance = _Allowance()


def ask_more(pipeline: Pipeline, result: Result) -> None:
    """Each is tried before it is offered. On a live graph that costs requests, and a click."""
    if not result.spans:
        return
    exhibit, place = exhibit_of(pipeline, result), st.empty()
    if exhibit.next_questions is None:
        is_free = _allowance.is_left() and not is_live(pipeline)
        if not (is_free or place.button("Suggest next questions", icon=":material/lightbulb:")):
            return
        began = time.thread_time()
        with place.container(), reported(), asking_spinner(pipeline):
            exhibit.next_questions = next_questions(pipeline, result)
        _allowance.spend(time.thread_time() - began)
    if exhibit.next_questions:
        with place.container():
            _buttons("Ask next", exhibit.next_questions, "next")
    elif exhibit.next_questions is not None and is_live(pipeline):
        with place:
            show(muted("No further question about this was sure to work."))


def examples(pipeline: Pipeline) -> None:
    if not has_ready_examples(pipeline):
        if not (place := st.empty()).button("Write example questions"):
            return
        place.empty()
    if questions := example_questions(pipeline):
        _buttons("Try one of these", questions, "example")
    else:
        names = [relation.label for relation in pipeline.graph.relations.values()]
        known = ", ".join(names[:_RELATIONS_NAMED])
        show(muted(f"Name something in this graph, and ask about its relations: {known}."))


def _buttons(title: str, questions: Iterable[str], key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", key=f"questions-{key}"):
        heading(title)
        for question in questions:
            st.button(label(question), f"{key}-{question}", on_click=ask_next, args=(question,))
