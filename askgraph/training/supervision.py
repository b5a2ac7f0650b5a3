"""Searches for each training question's candidates, and marks the right ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import Literal, NamedNode

from askgraph.evaluation.metrics import score
from askgraph.evaluation.questions import Example
from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind, contained
from askgraph.graphs.walk import Walker
from askgraph.linking.cues import Asks
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.features import Features
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.scoring import Table
from askgraph.parsers.search.beam import search
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.search.ground import Ground
from askgraph.query.model import Query, Term
from askgraph.result import Value
from askgraph.training.lessons import Lesson
from askgraph.training.outline import outline_of_query

RIGHT = 0.5
"""An answer with this F1 counts as right."""
_MOST_VALUES_READ = 600
_GENERATED_WEIGHT = 0.5


@dataclass(frozen=True)
class Marked:
    """One question's candidates. Those that are right by luck are neither `gold` nor `rival`."""

    table: Table
    f1: NDArray[np.float64]
    gold: NDArray[np.bool_]
    rival: NDArray[np.bool_]
    is_unanswerable: bool
    is_written: bool
    """By a person, and not by the generator."""

    @property
    def weight(self) -> float:
        return 1.0 if self.is_written else _GENERATED_WEIGHT


class Marker:
    """The F1 of any candidate against one lesson's answers."""

    def __init__(self, lesson: Lesson, view: View) -> None:
        self.lesson, self.view, self.walker = lesson, view, Walker(view)
        self.description = view.graph.dialect.descriptions[0]
        self.example = lesson.example or Example(lesson.question)
        self.answers = self.example.answers or frozenset()
        self.entities = self._gold_nodes(lesson.query)

    def _gold_nodes(self, query: Query | None) -> Ids:
        if query is not None:
            things = (
                self.walker.nodes(query.start)
                if self._describes(query)
                else self.walker.evaluate(query)
            )
            self.answers = frozenset([_scalar(query, things)] if query.head != "list" else [])
            self.example = Example(self.lesson.question, answers=self.answers)
            return things if query.head == "list" else things[:0]
        iris = [a for a in self.answers if a.startswith(("http://", "https://", "urn:"))]
        terms: list[Term] = [term for iri in iris if (term := _iri(iri))]
        if self.example.by_name:
            matches = self.view.look_up(sorted(self.answers))
            terms += [m.term for name, found in matches.items() for m in found if m.name == name]
        return self.walker.nodes(terms)

    def _describes(self, query: Query) -> bool:
        return any(step.relation.startswith(self.description) for step in query.steps())

    def is_bare_description(self, candidate: Candidate, ground: Ground) -> bool:
        evidence = ground.evidence
        has_more_words = evidence.weights @ (1 - evidence.vector(candidate.taken)) > 0.1
        is_asked = ground.cues.asks in (Asks.WHO, Asks.WHAT) and not has_more_words
        return is_asked and self._describes(candidate.query) and self._is_about(candidate)

    def _is_about(self, candidate: Candidate) -> bool:
        outline = self.lesson.outline
        return outline is not None and candidate.query.start[0] in outline.paths

    def f1(self, candidate: Candidate) -> float:
        return self.f1_of(candidate.query, candidate.things)

    def f1_of(self, query: Query, things: Ids) -> float:
        gold = self.lesson.query
        if self.lesson.is_unanswerable or self._describes(query) != bool(
            gold and self._describes(gold)
        ):
            return 0.0
        if query.head != "list":
            return score(self.example, [Value(_scalar(query, things), "")]).f1
        if not len(things):
            return 0.0
        if hits := int(contained(self.entities, things).sum()):
            return 2 * hits / (len(things) + (len(self.answers) or len(self.entities)))
        is_named = self.view.edges.kinds[things[0]] == Kind.ENTITY and len(self.entities)
        if gold or is_named or len(things) > _MOST_VALUES_READ:
            return 0.0
        return score(self.example, [Value(term.value, "") for term in self.view.terms(things)]).f1


def _scalar(query: Query, things: Ids) -> str:
    return str(len(things)) if query.head == "count" else Literal(bool(len(things))).value


def _iri(text: str) -> NamedNode | None:
    try:
        return NamedNode(text)
    except ValueError:
        return None


def marked_candidates(
    lesson: Lesson,
    question: LinkedQuestion,
    view: View,
    classifier: RelationClassifier,
    one_hop: bool = False,
    untrained: bool = False,
) -> tuple[Marked, list[Candidate]] | None:
    """None if the search finds nothing at all."""
    if not question.links:
        return None
    ground = Ground(Evidence(question, classifier, untrained), view)
    if not (candidates := search(ground, one_hop)):
        return None
    marker = Marker(lesson, view)
    f1 = np.array([marker.f1(candidate) for candidate in candidates])
    likeness = np.array(
        [_likeness(lesson, c.query, view) if f else 0 for c, f in zip(candidates, f1, strict=True)]
    )
    is_scalar = np.array([candidate.query.head != "list" for candidate in candidates])
    if lesson.outline is not None:
        # "Yes", or a small count, is too often right by chance.
        f1 = np.where(is_scalar & (likeness < 0.5), 0, f1)
    quality = f1 + 0.3 * likeness
    gold = (f1 >= RIGHT) & (quality >= quality.max() - 0.01)
    rival = ~gold & (is_scalar | (f1 < f1.max() - 0.01) | (likeness < 0.5 * likeness.max()))
    # Data sets answer a bare "Who is X?" with an occupation, but the description is not wrong.
    if not lesson.is_unanswerable:
        f1 = np.maximum(f1, [marker.is_bare_description(c, ground) for c in candidates])
    table = Table.of(Features(ground), candidates)
    return Marked(table, f1, gold, rival, lesson.is_unanswerable, bool(lesson.example)), candidates


def _likeness(lesson: Lesson, query: Query, view: View) -> float:
    if lesson.outline is None:
        return 1.0
    dialect = view.graph.dialect
    gold, own = lesson.outline.parts(dialect), outline_of_query(query, dialect).parts(dialect)
    likeness = len(gold & own) / max(len(gold | own), 1)
    if lesson.query is not None and _shape(lesson.query) != _shape(query):
        likeness *= 0.9
    return likeness


def _shape(query: Query) -> Sequence[object]:
    operations = sorted(type(op).__name__ for op in query.operations)
    return [*operations, *(column.count for column in query.columns)]
