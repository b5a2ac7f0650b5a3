"""Turns a guess into a result that nobody could take for a stated fact."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from askgraph.answers.values import present
from askgraph.graphs.base import Table, View
from askgraph.inference.intent import Intent
from askgraph.inference.reasoner import Guess
from askgraph.inference.walks import Path, route
from askgraph.parsers.readings import reading_of
from askgraph.result import Fact, Inferred, Result

NAME = "inference"
_MOST_GUESSES = 5
_NEARLY_AS_LIKELY = 0.5
_UNEXPECTED = 0.3
_NEVER_SURE = 0.69


def as_unmet(result: Result, intent: Intent, view: View, confidence: float = 0.0) -> Result:
    """The reading becomes what was asked, whose SPARQL finds nothing."""
    reading = reading_of(intent.query, view, confidence, NAME, (intent.topic,))
    others = (other for other in result.readings if other.sparql != reading.sparql)
    return replace(
        result,
        status="no_answer",
        message=f"{view.graph.title} has no result for: {reading.text}.",
        columns=(),
        rows=(),
        complete=True,
        reading=reading,
        readings=(reading, *others),
    )


def as_inferred(result: Result, guess: Guess, view: View) -> Result:
    intent, ranked, expectation = guess
    chances = ranked.chances[:_MOST_GUESSES]
    answers = view.terms(ranked.answers[: np.sum(chances >= _NEARLY_AS_LIKELY * chances[0])])
    confidence = min(float(chances[0]) * expectation, _NEVER_SURE)
    result = as_unmet(result, intent, view, confidence)
    assert result.reading is not None
    table = Table(("answer",), tuple((answer,) for answer in answers))

    topic, filler, onward = intent.topic.node, ranked.filler, intent.steps[1:]
    inferred = Inferred(
        next(_facts(view, intent.steps[:1], [topic, filler])),
        tuple(_walk(view, topic, ranked.support, filler, topic)),
        tuple(_walk(view, filler, onward, int(ranked.answers[0]), topic)),
    )
    notes = [f"This is inferred. {view.graph.title} does not state it."]
    if expectation < _UNEXPECTED:
        notes.append("Few things like this have such a fact at all, so there may be none.")
    return replace(
        result,
        status="unsure",
        message=" ".join(notes),
        columns=table.columns,
        rows=present(view, result.reading, table),
        inferred=inferred,
    )


def _walk(view: View, start: int, path: Path, end: int, topic: int) -> Iterator[Fact]:
    return _facts(view, path, route(view.edges, start, path, end, topic) if path else [])


def _facts(view: View, path: Path, nodes: Sequence[int]) -> Iterator[Fact]:
    terms = view.terms(np.array(nodes, np.int32))
    captions = view.captions(terms)
    for step, ends in zip(path, pairwise(captions[term].label for term in terms), strict=True):
        subject, value = ends[::-1] if step.inverse else ends
        yield Fact(subject, view.graph.relation(step.relation).label, value)
