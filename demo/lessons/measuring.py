"""Hit@1 and missing edges."""

from collections.abc import Sequence

import streamlit as st

from askgraph.errors import AskgraphError
from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.examples import Example, Posed
from askgraph.evaluation.marks import Mark
from askgraph.pipeline import Pipeline
from demo.lessons.lesson import Check, Lesson, Report
from demo.markup import Html, joined, muted, show, table, tag

QUIZ = {
    "What is the nationality of Jane Austen?": ("United Kingdom",),
    "Which country is Osaka in?": ("Japan",),
    "What is the currency of Austria?": ("Euro",),
    "Which continent is Kenya in?": ("Africa",),
    "Who is the mother of Irène Joliot-Curie?": ("Marie Curie",),
    "What is the official language of Chile?": ("Spanish",),
    "Who directed Jaws?": ("Steven Spielberg",),
    "Who founded Microsoft?": ("Bill Gates", "Paul Allen"),
    "Where was Albert Einstein born?": ("Ulm",),
    "What is the capital of Peru?": ("Lima",),
}
_SHARES = (0.0, 0.25, 0.5, 0.75)
_ANSWERS_SHOWN = 3


def marks_at(pipeline: Pipeline, share: float, may_guess: bool) -> list[Mark]:
    """As `askgraph eval` does it. A learner's templates play no part."""
    answerer, marks = Answerer(pipeline, inference="always" if may_guess else "off"), []
    for question, answers in QUIZ.items():
        result = answerer.ask(Posed(question), share)
        if result.status == "error":
            raise AskgraphError(result.message)
        example = Example(question, answers=frozenset(answers), by_name=True)
        marks.append(Mark.of(example, result, result.seconds))
    return marks


def hit_at_1(marks: Sequence[Mark]) -> int:
    """In percent."""
    return round(100 * sum(mark.is_hit for mark in marks) / len(marks))


def check(marks: Sequence[Mark], share: float, claimed: float | None) -> Check:
    if claimed is None:
        return Check(False, "Type the percentage of questions whose first answer is right.")
    if round(claimed) != hit_at_1(marks):
        return Check(False, "Count again. Only the first answer counts, and no answer is a miss.")
    if not share:
        return Check(False, "Right, for the whole graph. Now remove some edges, and count again.")
    return Check(True, f"Hit@1 is {hit_at_1(marks)}%.")


@st.cache_data(show_spinner="Asking the ten questions.", show_time=True)
def _marks(data: str, share: float, may_guess: bool, _pipeline: Pipeline) -> list[Mark]:
    """The same for every learner. `data` is part of the cache's key."""
    return marks_at(_pipeline, share, may_guess)


def _exercise(pipeline: Pipeline, report: Report) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        share = st.segmented_control(
            "Edges removed", _SHARES, default=0.0, required=True, format_func="{:.0%}".format
        )
        may_guess = st.toggle("Let it guess")
        form = st.form("form-measuring", border=False, width=260)
    with form, st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        claimed = st.number_input("Hit@1, in percent", 0, 100, None, step=10)
        is_sent = st.form_submit_button("Check", type="primary")
    data = str(getattr(pipeline.graph, "data", ""))
    marks, is_marked = _marks(data, share, may_guess, pipeline), False
    if is_sent:
        outcome = check(marks, share, claimed)
        if is_marked := outcome.is_passed:
            other = hit_at_1(_marks(data, share, not may_guess, pipeline))
            compared = f"{'Without' if may_guess else 'With'} guessing it is {other}%."
            outcome = outcome._replace(message=f"{outcome.message} {compared}")
        report(outcome)
    rows = ([m.question, " or ".join(m.expected), _given(m, is_marked)] for m in marks)
    show(table(rows, ("Question", "Right answer", "askgraph's answers, the best first")))


def _given(mark: Mark, is_marked: bool) -> Html:
    first, *others = mark.answers[:_ANSWERS_SHOWN] or [""]
    parts = [
        ("✓" if mark.is_hit else "✗") * is_marked,
        tag("strong", first) if first else muted("no answer"),
        muted("; ".join(others)),
        tag("span", "guess", style="badge") if mark.is_inferred else "",
    ]
    return joined(parts, " ")


LESSON = Lesson(
    "measuring",
    "Hit@1",
    "Hit@1 and missing edges",
    "**Hit@1** is the share of questions whose first answer is a right one. Real graphs have gaps, "
    "so a harder test first **removes edges** of each question's entity at random. A system may "
    "then **guess** from the edges that are left, as from a birthplace to a nationality.",
    "Remove some edges, and **work out Hit@1** from the table. Does guessing help?",
    "There are ten questions, so each one whose first answer is right is worth 10%.",
    _exercise,
)
