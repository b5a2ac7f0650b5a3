"""Teaching a template."""

import streamlit as st

from askgraph.feedback.keys import LONGEST_QUESTION, question_key
from askgraph.pipeline import Pipeline
from askgraph.repair.teaching import Teacher
from askgraph.result import Result
from demo.cells import preview
from demo.failures import reported
from demo.lessons.lesson import Check, Lesson, Report, answered, question_form
from demo.markup import muted, show, tag

QUESTION = "What jingles in pockets in Japan?"
STARTER = "SELECT ?answer WHERE {\n  wd:Q17 wdt:P36 ?answer .\n}"
_CURRENCY = "P38"


def check(taught: Result, untaught: Result) -> Check:
    """The two results are for one question, with the learner's templates and without."""
    lesson = taught.reading.taught if taught.reading else None
    if lesson is None or not taught.answers:
        return Check(False, "No template of yours answered that. Teach one, and keep its wording.")
    if question_key(lesson.question) == question_key(taught.question):
        return Check(False, "That is the question you taught. Put another name in it.")
    if untaught.status == "answered" and untaught.answers == taught.answers:
        return Check(False, "askgraph could answer that already. Teach it something new.")
    is_set_task = question_key(lesson.question) == question_key(QUESTION)
    if is_set_task and _CURRENCY not in taught.sparql:
        return Check(False, "It learned what you taught, but that is not money. Teach it again.")
    return Check(True, "One correction now answers this for every entity, with no training.")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    teaching, trying = st.columns(2, gap="large")
    with teaching, reported():
        _teach(pipeline)
    with trying:
        st.write("**2. Ask about something else**")
        question, is_attempt = question_form("teaching", "What jingles in pockets in Peru?", "Ask")
        taught, untaught = (answered(pipeline, question, name) for name in ("auto", "rank"))
        if is_attempt:
            report(check(taught, untaught))
        show(muted("Without your templates: "), _said(untaught))
        show(muted("With them: "), tag("strong", _said(taught)))


def _said(result: Result) -> str:
    return preview(result) + " (unsure)" * (result.status == "unsure")


def _teach(pipeline: Pipeline) -> None:
    st.session_state.setdefault("taught-question", QUESTION)
    st.session_state.setdefault("editor-teaching", STARTER)
    with st.form("form-template", border=False):
        question = st.text_input(
            "**1. Teach a question**",
            key="taught-question",
            max_chars=LONGEST_QUESTION,
            persist_state="session",
        )
        sparql = st.text_area("Its query", key="editor-teaching", persist_state="session")
        is_sent = st.form_submit_button("Teach it")
    if is_sent:
        with st.spinner("Running the query.", show_time=True):
            Teacher(pipeline).teach(question.strip(), sparql)
    for correction in pipeline.feedback.corrections()[-1:]:
        if template := correction.template:
            pattern = tag("pre", template.pattern)
            show(muted("Your template: "), template.wording, pattern, style="template")


LESSON = Lesson(
    "teaching",
    "Teaching",
    "Teaching a template",
    "When askgraph misreads a question, give it the right query once. It finds the entity in both "
    "and makes it a **slot**, and the resulting **template** answers the same wording for any "
    "other entity. What you teach in this lesson stays in this tab.",
    "Teach it that what “jingles in pockets” in a country is its **currency**. Then ask about "
    "another country. Or invent a wording of your own.",
    "The query asks for the capital, `wdt:P36`. Currency is `wdt:P38`. Change it, click “Teach "
    "it”, then “Ask”.",
    _exercise,
)
