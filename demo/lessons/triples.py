"""Triples and SPARQL."""

import streamlit as st

from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WD, WDT
from askgraph.query.sparql import Speller
from askgraph.repair.teaching import Teacher
from askgraph.result import Result
from demo.cells import answer_markup
from demo.failures import reported
from demo.lessons.lesson import Check, Lesson, Report
from demo.markup import Html, heading, joined, muted, show, table, tag

_JAPAN = "wd:Q17"
_QUESTION = "How many people live in the capital of Japan?"
STARTER = "SELECT ?city WHERE {\n  wd:Q17 wdt:P36 ?city .\n}"
SOLUTION = "SELECT ?people WHERE {\n  wd:Q17 wdt:P36 ?city .\n  ?city wdt:P1082 ?people .\n}"
_SHOWN = ("P36", "P38", "P37", "P30", "P1082")
_ANOTHER_COUNTRY = "wd:Q142"


def check(pipeline: Pipeline, attempt: Result) -> Check:
    """It must also work for another country, so that no typed-in answer passes."""
    teacher = Teacher(pipeline)

    def gives(sparql: str, country: str) -> list[str]:
        sparql = sparql.replace(f"<{WD}Q17>", _JAPAN).replace(_JAPAN, country)
        return [answer.value for answer in teacher.try_query(_QUESTION, sparql).answers]

    if not attempt.answers:
        return Check(False, "No triples match all of your patterns. Check each id and variable.")
    if [answer.value for answer in attempt.answers] != gives(SOLUTION, _JAPAN):
        found = attempt.answers[0].label
        return Check(False, f"The first column gives {found}, which is not the city's population.")
    if gives(attempt.sparql, _ANOTHER_COUNTRY) != gives(SOLUTION, _ANOTHER_COUNTRY):
        return Check(False, f"That is the number, but let the query find it from {_JAPAN}.")
    return Check(True, "Two patterns that share a variable make a path: Japan, Tokyo, a number.")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    facts, editor = st.columns(2, gap="large")
    with facts:
        heading("Some of the graph's triples")
        show(table(_triples(pipeline), ("Subject", "Relation", "Object")))
    with editor, reported():
        st.session_state.setdefault("editor-triples", STARTER)
        with st.form("form-triples", border=False):
            sparql = st.text_area(
                "Your query", key="editor-triples", height=150, persist_state="session"
            )
            is_sent = st.form_submit_button("Run it", type="primary")
        if is_sent:
            with st.spinner("Running the query.", show_time=True):
                result = Teacher(pipeline).try_query(_QUESTION, sparql)
                outcome = check(pipeline, result)
            report(outcome)
            show(answer_markup(result) if result.answers else muted("No result."), style="answer")


def _triples(pipeline: Pipeline) -> list[list[Html]]:
    graph, view, spell = pipeline.graph, pipeline.graph.view(), Speller(pipeline.graph.dialect)
    relations = " ".join(f"<{WDT}{relation}>" for relation in _SHOWN)
    found = view.run(f"SELECT ?p ?o {{ VALUES ?p {{ {relations} }} <{WD}Q17> ?p ?o }}", len(_SHOWN))

    def cell(label: str, spelling: str) -> Html:
        return joined([label, tag("div", tag("code", spelling))])

    return [
        [
            cell("Japan", _JAPAN),
            cell(graph.relation(row["p"].value).label, spell.iri(row["p"].value)),
            joined([view.captions([row["o"]])[row["o"]].label]),
        ]
        for row in found.named_rows()
    ]


LESSON = Lesson(
    "triples",
    "SPARQL",
    "Triples and SPARQL",
    "A knowledge graph is a list of **triples**: a subject, a relation and an object. Things and "
    "relations have ids, because names are ambiguous. A **SPARQL** query is a few triples with "
    "`?variables` in them, and its result is every way to fill those in from the graph.",
    "Run the query. Then add a second pattern, so that it gives the **population of Japan's "
    "capital**.",
    "Population is `wdt:P1082`. Add the line `?city wdt:P1082 ?people .` and select `?people` in "
    "place of `?city`.",
    _exercise,
)
