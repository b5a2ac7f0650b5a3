"""The Ask page's card: the answer in the form that suits it, and what can be done with it."""

import streamlit as st

from askgraph.pipeline import Pipeline
from demo.cells import as_csv, is_single
from demo.exhibit import Exhibit, exhibit_of
from demo.markup import show
from demo.panels.answer import answer, did_you_mean
from demo.panels.guess import guess
from demo.panels.pictures import charts, trail
from demo.panels.steps import highlighted
from demo.panels.verdict import verdict
from demo.visit import Case

# A question may be clicked far below the card. The script runs again when its text changes.
_REVEAL = """
if (document.querySelector(".st-key-answer")?.getBoundingClientRect().top < 50)
  document.querySelector("[data-testid=stMain]").scrollTo({ top: 0, behavior: "smooth" });
"""


def answer_card(pipeline: Pipeline, case: Case) -> None:
    exhibit = exhibit_of(pipeline, case.shown)
    with st.container(border=True, key="answer"):
        st.html(f"<script>/* {case.key} */ {_REVEAL}</script>", unsafe_allow_javascript=True)
        words, beside = st.container(), None
        if exhibit.charts:
            words, beside = words.columns([3, 2] if is_single(case.shown) else 2, gap="medium")
        with words:
            if case.shown.status != "error":  # It may have been refused for its length.
                show(highlighted(case.shown), style="question")
            answer(pipeline, case)
            guess(pipeline, case)
            _download(exhibit, case.key)
        edges = st.container()
        verdict(pipeline, case)
        did_you_mean(pipeline, case)
    # The pictures are sent last, so that the answer and its buttons never wait for them.
    with words if beside and is_single(case.shown) else edges:
        trail(exhibit)
    if beside:
        with beside:
            charts(exhibit, case.key)


def _download(exhibit: Exhibit, key: str) -> None:
    if exhibit.result.answers and not is_single(exhibit.result):
        st.download_button(
            "Download CSV",
            lambda: as_csv(exhibit.result, exhibit.titles).encode("utf-8-sig"),
            "answer.csv",
            "text/csv",
            key=f"csv-{key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
