"""A repair in progress: a draft, the choices that it leaves, and the drafts that they lead to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, zip_longest

import numpy as np
from pyoxigraph import NamedNode

from askgraph.caching import unlocked_property
from askgraph.encoder import load_encoder
from askgraph.errors import AskgraphError
from askgraph.feedback.records import Correction, Mark, now
from askgraph.feedback.values import find_values
from askgraph.graphs.base import View
from askgraph.linking.mentions import Link, LinkedQuestion, Method, Range
from askgraph.parsers.base import Reading
from askgraph.parsers.readings import reading_of
from askgraph.pipeline import Pipeline
from askgraph.query.model import Query, Term
from askgraph.repair.answers import answer_terms, paths_to
from askgraph.repair.edits import EditKind, edits
from askgraph.repair.entities import find_entities, word_runs
from askgraph.repair.outcomes import fetch_entities
from askgraph.repair.teaching import Preview, Teacher
from askgraph.result import Result, Value

_PARSER = "repair"
_NAMESAKES = 2
_MOST_MEANINGS = 4
_MOST_PATHS = 6
_MOST_TOPICS = 3
_SERIALS = count()


class Draft:
    """One state of a repair. It remembers what it works out, so showing it again costs nothing.

    Each change returns a new draft, whose `previous` is this one.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        result: Result,
        marks: Sequence[Mark] = (),
        previous: "Draft | None" = None,
    ) -> None:
        self.pipeline, self.result, self.previous = pipeline, result, previous
        self.question, self.marks = result.question, tuple(marks)
        self.serial = next(_SERIALS)
        self._edits: dict[EditKind, list[Reading]] = {}
        self._yielding: dict[str, list[Reading]] = {}
        self._entities: dict[str, list[Value]] = {}
        self._outcomes: dict[str, Result] = {}

    @unlocked_property
    def query(self) -> Query | None:
        """What the edits change. Taught or typed SPARQL has one only if the search finds it too."""
        reading = self.result.reading
        if reading is None or reading.query:
            return reading.query if reading else None
        return next(
            (r.query for r in self._proposed if r.query and r.sparql == reading.sparql), None
        )

    # The choices.

    @unlocked_property
    def other_readings(self) -> list[Reading]:
        return self._new(self._proposed)

    def edits(self, kind: EditKind) -> list[Reading]:
        """The readings one edit away that have results, those most like the question first."""
        if kind not in self._edits:
            readings = self._edited(kind)
            if kind != "head":
                readings = self._by_likeness(readings)
            if kind in ("hop", "constraint"):  # The few removals would be lost among the additions.
                readings.sort(key=self._is_longer)
            self._edits[kind] = readings
        return self._edits[kind]

    def yielding(self, answer: str) -> list[Reading]:
        """The readings that give a typed answer: a name, an id, a number, a date or a string."""
        if answer not in self._yielding:
            view = self.pipeline.graph.view()
            linked = self._link(view)
            meanings = answer_terms(answer, linked, self.pipeline.linker, view)[:_MOST_MEANINGS]
            # The search follows the question's words, which may be just what it got wrong.
            paths = self._readings(paths_to(meanings, linked, view)[:_MOST_PATHS], linked)
            view = self.pipeline.graph.view()  # The search needs all of a view's requests.
            linked = self._link(view)
            searched = [self.pipeline.rank.yielding(linked, view, [term]) for term in meanings]
            by_turns = chain.from_iterable(zip_longest(paths, chain(*searched)))
            self._yielding[answer] = self._new(filter(None, by_turns))
        return self._yielding[answer]

    @unlocked_property
    def spans(self) -> list[Range]:
        """The words that may be given an entity: those that have one, then likely names."""
        linked = self._link(self.pipeline.graph.view())
        used = [(span.start, span.end) for span in self.result.spans]
        names = [linked.offsets(*name) for name in linked.names]
        return list(dict.fromkeys([*used, *names, *word_runs(linked)]))

    def entities(self, text: str) -> list[Value]:
        """The entities that a name, an id or an IRI may stand for."""
        if text not in self._entities:
            view = self.pipeline.graph.view()
            terms = find_entities(text, self.pipeline.linker, view)
            captions = view.captions(terms)
            self._entities[text] = [Value(t.value, *captions[t], is_entity=True) for t in terms]
        return self._entities[text]

    def outcome(self, reading: Reading) -> Result:
        """What a reading's SPARQL really gives."""
        if reading.sparql not in self._outcomes:
            self._outcomes[reading.sparql] = _unless_failed(
                self.pipeline.show(self.question, reading)
            )
        return self._outcomes[reading.sparql]

    # The changes.

    def with_reading(self, reading: Reading) -> "Draft":
        return Draft(self.pipeline, self.outcome(reading), self.marks, self)

    def with_entity(self, span: Range, iri: str) -> "Draft":
        """The question asked again, with these characters naming that entity."""
        kept = [mark for mark in self.marks if mark.end <= span[0] or span[1] <= mark.start]
        marks = [*kept, Mark(*span, iri)]
        result = self.pipeline.ask(self.question, "rank", _given(marks))
        return Draft(self.pipeline, _unless_failed(result), marks, self)

    def with_sparql(self, sparql: str) -> "Draft":
        """Raises `AskgraphError` if the query is refused, fails or is stopped."""
        result = Teacher(self.pipeline).try_query(self.question, sparql)
        return Draft(self.pipeline, result, self.marks, self)

    # What saving would do.

    @unlocked_property
    def preview(self) -> Preview:
        return Teacher(self.pipeline).preview(self._fix)

    def correction(self, author: str) -> Correction:
        return replace(self._fix, author=author, created=now())

    @unlocked_property
    def _fix(self) -> Correction:
        return Teacher(self.pipeline).draft_fix(self.question, self.result.sparql, "", self.marks)

    @unlocked_property
    def _proposed(self) -> list[Reading]:
        """A taught or typed query comes without rivals, so the search is asked for some."""
        if len(self.result.readings) > 1 and all(r.query for r in self.result.readings):
            return list(self.result.readings)
        searched = self.pipeline.ask(self.question, "rank", _given(self.marks))
        return [*self.result.readings, *_unless_failed(searched).readings]

    def _link(self, view: View) -> LinkedQuestion:
        return self.pipeline.linker.link(self.question, view, _given(self.marks))

    def _edited(self, kind: EditKind) -> list[Reading]:
        view = self.pipeline.graph.view()
        linked = self._link(view)
        queries, mentioned = list(self._editable(kind, linked)), self._unused_entities(linked)
        numbers = [float(value.value) for value in find_values(linked) if value.kind == "number"]
        fetch_entities(queries, mentioned, view)
        edited = [new for query in queries for new in edits(query, kind, view, mentioned, numbers)]
        return self._new(self._readings(edited, linked))

    def _readings(self, queries: Sequence[Query], linked: LinkedQuestion) -> list[Reading]:
        # A view's requests are limited, so a new one fetches the labels, all at once.
        view = self.pipeline.graph.view()
        view.captions({term for query in queries for term in query.terms()})
        return [reading_of(q, view, 1.0, _PARSER, self._links_of(q, linked)) for q in queries]

    def _unused_entities(self, linked: LinkedQuestion) -> list[Term]:
        """The best few entities of each span that the draft's query makes no use of."""
        used = self._links_of(self.query, linked) if self.query else ()
        by_span: dict[int, list[Term]] = defaultdict(list)
        for link in linked.links:
            is_plausible = link.method != Method.SEARCHED or (link.start, link.end) in linked.names
            if is_plausible and not any(link.mask & other.mask for other in used):
                by_span[link.mask].append(link.term)
        return [term for terms in by_span.values() for term in terms[:_NAMESAKES]]

    def _editable(self, kind: EditKind, linked: LinkedQuestion) -> Iterator[Query]:
        """The draft's query. A relation may also start afresh from an entity of the question."""
        if self.query:
            yield self.query
        if kind == "relation":
            shown = [span.candidates[0] for span in self.result.spans]
            topics: list[Term] = [NamedNode(value.value) for value in shown if value.is_entity]
            for term in (topics or [link.term for link in linked.links])[:_MOST_TOPICS]:
                yield Query((term,))

    def _links_of(self, query: Query, linked: LinkedQuestion) -> tuple[Link, ...]:
        used = self.result.reading.links if self.result.reading else ()
        best = {link.term: link for link in reversed((*used, *linked.links))}
        return tuple(best[term] for term in dict.fromkeys(query.terms()) if term in best)

    def _new(self, readings: Iterable[Reading]) -> list[Reading]:
        """Each query once, and not the draft's own."""
        first: dict[str, Reading] = {}
        for reading in readings:
            first.setdefault(reading.sparql, reading)
        return [reading for sparql, reading in first.items() if sparql != self.result.sparql]

    def _is_longer(self, reading: Reading) -> bool:
        assert reading.query is not None and self.query is not None
        return len(reading.query.operations) > len(self.query.operations)

    def _by_likeness(self, readings: list[Reading]) -> list[Reading]:
        vectors = load_encoder().encode([self.question, *(reading.text for reading in readings)])
        return [readings[i] for i in np.argsort(-vectors[1:] @ vectors[0], kind="stable")]


def _given(marks: Sequence[Mark]) -> dict[Range, Term]:
    return {(mark.start, mark.end): NamedNode(mark.iri) for mark in marks}


def _unless_failed(result: Result) -> Result:
    """A failure is raised, so that it is neither remembered nor taken for an empty result."""
    if result.status == "error":
        raise AskgraphError(result.message)
    return result
