"""Classification."""

from typing import NamedTuple

import numpy as np

from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.phrases import NOTHING, masked_text
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WDT
from demo.cells import preview
from demo.lessons.lesson import Check, Lesson, Report, answered, linked, question_form
from demo.markup import heading, joined, meter, muted, show, table, tag

_SHOWN = 5
_TARGET = WDT + "P19"
_BARRED = ("born", "birth")
_TRAINED_HEAD = 1


class Guess(NamedTuple):
    relation: str
    is_inverse: bool
    probability: float


def guesses(pipeline: Pipeline, question: LinkedQuestion) -> list[Guess]:
    """The likeliest relations for the first hop from the question's best link."""
    if not question.links:
        return []
    classifier, link = pipeline.rank.classifier, question.links[0]
    logs = Evidence(question, classifier).scores((link.start, link.end), 0)[_TRAINED_HEAD, :NOTHING]
    return [
        Guess(classifier.vocabulary.predicates[sense >> 1], bool(sense & 1), np.exp(logs[sense]))
        for sense in np.argsort(-logs)[:_SHOWN].tolist()
    ]


def check(pipeline: Pipeline, question: LinkedQuestion) -> Check:
    if any(barred in word for word in question.words for barred in _BARRED):
        return Check(False, "Say it without “born” or “birth”.")
    if not (found := guesses(pipeline, question)):
        return Check(False, "Name someone who is in the sample, such as Marie Curie.")
    if found[0].relation != _TARGET:
        label = pipeline.rank.classifier.vocabulary.labels[_row(pipeline, found[0])]
        return Check(False, f"The classifier put “{label}” first. Try other words.")
    return Check(True, "It went by what the words mean, and not by the relation's name.")


def _row(pipeline: Pipeline, guess: Guess) -> int:
    return pipeline.rank.classifier.vocabulary.rows[guess.relation]


def _exercise(pipeline: Pipeline, report: Report) -> None:
    text, is_attempt = question_form("classifying", "Where was Marie Curie born?")
    result, question = answered(pipeline, text, "classify"), linked(pipeline, text)
    if is_attempt:
        report(check(pipeline, question))
    show(muted("The classifier reads: "), tag("code", masked_text(question)))
    labels = pipeline.rank.classifier.vocabulary.labels
    rows = [
        [
            joined([labels[_row(pipeline, guess)], muted("(backwards)" * guess.is_inverse)], " "),
            meter(guess.probability),
        ]
        for guess in guesses(pipeline, question)
    ]
    heading(f"The likeliest of {len(labels)} relations")
    show(table(rows) if rows else muted("No entity was recognised."))
    show(muted("Answer: "), preview(result))


LESSON = Lesson(
    "classifying",
    "Classification",
    "Classification",
    "Many questions ask for one relation of one entity. Hide the name, and choosing the relation "
    "is **classification**: a model gives each of the graph's relations a probability, from the "
    "wording alone. It is quick, but one relation is all that it can ever say.",
    "Make **place of birth** come first, without using the words “born” or “birth”.",
    "How else do people put it? Think of a hometown, a native city, or coming into the world.",
    _exercise,
)
