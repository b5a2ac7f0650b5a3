"""Marks an inferred answer and says what suggests it, or offers to make one."""

import streamlit as st

from askgraph.pipeline import Pipeline
from askgraph.result import Inferred
from demo.markup import heading, muted, show, table
from demo.visit import Case, current_visit

_NO_GUESS = "Nothing in the graph suggests an answer."


def guess(pipeline: Pipeline, case: Case) -> None:
    result, news = case.shown, current_visit().news
    if result.inferred:
        _reasons(result.inferred)
    elif result.status != "no_answer" or not result.spans or case.draft or case.saved:
        return
    elif news.get("guessing") == case.key:
        show(muted(_NO_GUESS))
    elif st.button("Make a guess", f"guess-{case.key}", icon=":material/lightbulb:"):
        with st.spinner("Looking for paths that suggest an answer."):
            guessed = pipeline.guess(result.question)
            if guessed.status == "no_answer":
                news["guessing"] = case.key
            else:
                case.asked = case.shown = guessed
        st.rerun()


def _reasons(inferred: Inferred) -> None:
    heading("Inferred, not a stated fact")
    show(table((muted(lead), text) for lead, text in inferred.lines()))
