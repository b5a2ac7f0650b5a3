"""One path from a question to its answer: spans, links, readings, SPARQL, rows."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from askgraph.caveats import with_caveats
from askgraph.errors import AskgraphError
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.feedback.memory import Memory
from askgraph.feedback.store import FeedbackStore
from askgraph.graphs.base import Graph, View
from askgraph.graphs.catalog import SAMPLE, open_graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.sandbox import run_limited
from askgraph.linking.linker import Given
from askgraph.linking.mentions import Link, LinkedQuestion, Method
from askgraph.parsers.base import Parser, Reading
from askgraph.parsers.lineup import PARSERS, parsers_for
from askgraph.parsers.models import models_for
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.rank import RankParser
from askgraph.parsers.templates import choosing
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.query.dialects import WD, in_form
from askgraph.result import Result, Span, Status, Value
from askgraph.values import present

MOST_ANSWERS = 1000
SURE = 0.7
"""Below this confidence the status is `unsure`."""

_CANDIDATES_SHOWN = 8
_HEAVY_SECONDS = 2.4
_ID = re.compile(r"<([^<>\s]+)>|\b([a-z]+):([\w-]+)")


class _Clock(dict[str, float]):
    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self[name] = time.perf_counter() - began


class Pipeline:
    """Answers questions about one graph. Safe to share between threads."""

    def __init__(self, graph: Graph, db: Path | str | None = None) -> None:
        self.graph = graph
        self.feedback = FeedbackStore(db)
        self.memory = Memory(self.feedback, graph.name)
        self.memory.recall()  # Refuses a damaged or newer file at once.
        self._models = models_for(graph)
        self.linker = self._models.linker
        if isinstance(graph, EmbeddedGraph):
            _ = self.parsers

    @cached_property
    def rank(self) -> RankParser:
        """An endpoint's relations are fetched by its first question, which reports any failure."""
        classifier = RelationClassifier(self._models.phrases, Vocabulary(self.graph))
        return RankParser(self._models, classifier)

    @cached_property
    def parsers(self) -> dict[str, Parser]:
        return parsers_for(self._models, self.rank)

    @classmethod
    def open(cls, graph: str = SAMPLE, db: Path | str | None = None) -> "Pipeline":
        return cls(open_graph(graph), db)

    def ask(
        self,
        question: str,
        parser: str = "auto",
        given: Given | None = None,
        without: int | None = None,
    ) -> Result:
        """`given` fixes the entity of a span, by its character range.

        `without` answers as if the correction with that id had not been made.
        """
        if parser not in PARSERS:
            raise AskgraphError(f"There is no parser {parser}. Choose from {', '.join(PARSERS)}.")
        clock = _Clock()
        result = Result(question, self.graph.name, "error", timings=clock)
        try:
            _check(question)
            chosen = self.parsers.get(parser)
            view = self.graph.view()
            with clock.step("link"):
                recall = self.memory.recall(without)
                linked = self.linker.link(question, view, given, recall.names)
            with clock.step("parse"):
                proposal = choosing.propose(linked, view, recall, parser, chosen)
            result = replace(result, readings=proposal.readings)
            if proposal.refusal or not proposal.readings:
                spans = _spans(linked, (), view)
                result = replace(result, status="no_answer", message=proposal.refusal, spans=spans)
                return with_caveats(result, view)
            with clock.step("query"):
                return self._answered(result, linked, proposal.readings[0], view)
        except AskgraphError as error:
            return replace(result, message=str(error))

    def show(self, question: str, reading: Reading) -> Result:
        """The result of a reading that the user chose."""
        clock = _Clock()
        result = Result(question, self.graph.name, "error", readings=(reading,), timings=clock)
        try:
            _check(question)
            view = self.graph.view()
            with clock.step("link"):
                linked = self.linker.link(question, view)
            with clock.step("query"):
                return self._answered(result, linked, reading, view)
        except AskgraphError as error:
            return replace(result, message=str(error))

    def _answered(
        self, result: Result, linked: LinkedQuestion, reading: Reading, view: View
    ) -> Result:
        if reading.query is None or reading.is_typed:
            table = run_limited(view, reading.sparql, MOST_ANSWERS)
        elif reading.is_heavy and not view.is_sampled:
            table = run_limited(view, reading.sparql, MOST_ANSWERS, _HEAVY_SECONDS)
        else:
            table = view.answer(reading.query, reading.sparql, MOST_ANSWERS)
        result = replace(
            result,
            reading=reading,
            columns=table.columns,
            rows=present(view, reading, table),
            complete=table.complete,
            spans=_spans(linked, reading.links, view),
            labels=_labels(reading.sparql, view),
        )
        status, notes = self._status(result, reading)
        if not table.complete:
            notes.append(f"The list is cut: only the first {len(table.rows):,} are shown.")
        return with_caveats(replace(result, status=status, message=" ".join(notes)), view)

    def _status(self, result: Result, reading: Reading) -> tuple[Status, list[str]]:
        if not result.answers:
            return "no_answer", [f"{self.graph.title} has no result for: {reading.text}."]
        notes = []
        if reading.query and reading.query.head == "ask" and result.answers[0].value == "false":
            notes.append(f"{self.graph.title} does not state this.")
        if reading.unexplained:
            words = " ".join(reading.unexplained)
            return "unsure", [f"This answer does not take “{words}” into account.", *notes]
        if reading.confidence < SURE:
            return "unsure", ["This is a best guess.", *notes]
        return "answered", notes


def _check(question: str) -> None:
    if not question.strip():
        raise AskgraphError("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise AskgraphError(
            f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION}."
        )


def _spans(question: LinkedQuestion, used: tuple[Link, ...], view: View) -> tuple[Span, ...]:
    """The spans that the reading used or, where it used none, the names that were recognised."""
    named = [link for link in question.links if (link.start, link.end) in question.names]
    chosen: list[Link] = []
    for link in sorted(used or named, key=lambda link: link.method == Method.IMPLIED):
        if not any(link.mask & other.mask for other in chosen):
            chosen.append(link)
    spans = []
    for link in sorted(chosen, key=lambda link: link.start):
        rivals = (other.term for other in question.links if other.mask == link.mask)
        terms = list(dict.fromkeys((link.term, *rivals)))[:_CANDIDATES_SHOWN]
        captions = view.captions(terms)
        candidates = tuple(Value(t.value, *captions[t], isinstance(t, NamedNode)) for t in terms)
        start, end = question.offsets(link.start, link.end)
        spans.append(Span(start, end, question.text[start:end], candidates))
    return tuple(spans)


def _labels(sparql: str, view: View) -> dict[str, str]:
    graph, prefixes = view.graph, view.graph.dialect.prefixes
    body = re.sub(r"(?i)PREFIX\s+\w*:\s*<[^>]*>", "", sparql)
    iris = {
        match[0]: match[1] or prefixes[match[2]] + match[3]
        for match in _ID.finditer(body)
        if match[1] or match[2] in prefixes
    }
    labels, entities = {}, {}
    for spelling, iri in iris.items():
        if (
            iri in graph.relations
            or in_form(iri, WD) != iri
            or not spelling.startswith(("<", "wd:", "db"))
        ):
            labels[spelling] = graph.relation(iri).label
        elif re.match(r"[a-z][\w+.-]*:", iri):
            entities[spelling] = NamedNode(iri)
    captions = view.captions(entities.values())
    labels |= {spelling: captions[term].label for spelling, term in entities.items()}
    return {spelling: labels[spelling] for spelling in iris if spelling in labels}
