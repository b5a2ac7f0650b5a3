"""All the parsers, side by side."""

from collections.abc import Mapping

from askgraph.errors import AskgraphError
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from demo.lessons.lesson import Check, Lesson, Report, question_form
from demo.panels.side_by_side import ask_all, side_by_side


def check(results: Mapping[str, Result]) -> Check:
    given = {frozenset(result.answers) for result in results.values() if result.answers}
    if len(given) > 1:
        return Check(True, "They disagree. Which is right, and did the wrong one know to doubt?")
    if given:
        return Check(False, "All that answer say the same. Ask something harder.")
    return Check(False, "None of them has an answer. Ask about something in the sample.")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    question, is_attempt = question_form("comparing", "Who wrote Frankenstein?", "Ask all")
    results = ask_all(pipeline, question)
    if all(result.status == "error" for result in results.values()) or not question:
        raise AskgraphError(results["auto"].message)
    if is_attempt:
        report(check(results))
    side_by_side(results)


LESSON = Lesson(
    "comparing",
    "Side by side",
    "All the parsers, side by side",
    "Each parser turns the same linked question into a query in its own way. Put any question to "
    "all of them, and compare their answers, their confidence and their SPARQL. The Ask page does "
    "the same on any graph.",
    "Find a question to which two parsers give **different answers**.",
    "Try a superlative, or two relations in a row: what is the longest river in Africa?",
    _exercise,
)
