"""Ranking."""

import numpy as np

from askgraph.parsers.readings import reading_of
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from demo.cells import preview
from demo.lessons.lesson import Check, Lesson, Report, answered, linked, question_form
from demo.markup import counted, heading, meter, muted, show, table

_SHOWN = 8


def check(ranked: Result, classified: Result) -> Check:
    query = ranked.reading.query if ranked.reading else None
    if query is None or not ranked.answers:
        return Check(False, "No candidate was good enough. Try a question about films or places.")
    if len({step.relation for step in query.steps()}) < 2:
        return Check(False, "The best candidate has one relation. Ask for something further away.")
    if ranked.status != "answered":
        return Check(False, f"The ranker is not sure. {ranked.message} Try plainer words.")
    if ranked.answers == classified.answers:
        return Check(False, "One relation gives that answer too, so the classifier found it.")
    return Check(True, "That takes more than one relation, which no classifier of relations says.")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    question, is_attempt = question_form("ranking", "Who directed Jaws?")
    ranked, classified = (answered(pipeline, question, name) for name in ("rank", "classify"))
    if is_attempt:
        report(check(ranked, classified))
    show(muted("Ranker: "), preview(ranked), muted(" · Classifier: "), preview(classified))
    _candidates(pipeline, question)


def _candidates(pipeline: Pipeline, text: str) -> None:
    view, question = pipeline.graph.view(), linked(pipeline, text)
    features, found = pipeline.rank.candidates(question, view) if question.links else (None, [])
    if features is None or not found:
        show(muted("The search found no candidate."))
        return
    scores = pipeline.rank.scorer.ranker.predict(features.rows(found))
    weights = np.exp(scores - scores.max())
    rows = [
        [
            reading_of(found[at].query, view, 0, "").text,
            f"{len(found[at].things):,}",
            f"{scores[at]:.1f}",
            meter(weights[at] / weights.sum()),
        ]
        for at in np.argsort(-scores)[:_SHOWN].tolist()
    ]
    heading(f"The best of {counted(len(found), 'candidate')}")
    show(table(rows, ("Candidate query", "Things", "Score", "Share")))


LESSON = Lesson(
    "ranking",
    "Ranking",
    "Ranking",
    "Start from the linked entities and walk along edges that exist. Every walk is a "
    "**candidate** query, and none can be invalid. A **ranker** then scores each one, mostly by "
    "how many of the question's words it accounts for. Candidates with the same answers pool "
    "their shares.",
    "Ask a question that needs **two relations or more**, and get a sure answer that the "
    "classifier cannot give.",
    "Go one step further than the director: where was he born?",
    _exercise,
)
