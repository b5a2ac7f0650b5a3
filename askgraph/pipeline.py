"""One path from a question to its answer: spans, links, readings, SPARQL, rows."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from askgraph.answers.caveats import with_caveats
from askgraph.answers.tracing import labels_of, spans_of
from askgraph.answers.values import best_first, present
from askgraph.errors import AskgraphError
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.feedback.memory import Memory
from askgraph.feedback.store import FeedbackStore
from askgraph.graphs.base import Graph, View
from askgraph.graphs.catalog import SAMPLE, open_graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.sandbox import run_limited
from askgraph.inference.explaining import as_inferred, as_unmet
from askgraph.inference.knowledge import Knowledge
from askgraph.inference.reasoner import Inference, Reasoner
from askgraph.linking.linker import Given
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.base import Parser, Reading
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.lineup import PARSERS, parsers_for
from askgraph.parsers.models import models_for
from askgraph.parsers.rank import RankParser
from askgraph.parsers.subgraphs import classifier_for
from askgraph.parsers.templates import choosing
from askgraph.result import Result, Status

MOST_ANSWERS = 1000
SURE = 0.7
"""Below this confidence the status is `unsure`."""

_BEYOND_DOUBT = 0.98
_HEAVY_SECONDS = 2.4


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
        self._blank = Memory(self.feedback, graph="")
        self._models = models_for(graph)
        self.reasoner = Reasoner(Knowledge.load(self._models.folder))
        self.linker = self._models.linker
        # Each reading that a page previews is of the same question.
        linker = self.linker
        self._linked = lru_cache(64)(lambda question: linker.link(question, graph.view()))
        if isinstance(graph, EmbeddedGraph):
            _ = self.parsers

    @cached_property
    def rank(self) -> RankParser:
        """An endpoint's relations are fetched by its first question, which reports any failure."""
        return RankParser(self._models, classifier_for(self.graph, self._models.phrases))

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
        inference: Inference = "auto",
        view: View | None = None,
    ) -> Result:
        """`given` fixes the entity of a span, by its character range.

        `without` answers as if the correction with that id had not been made. `view` puts a part
        of the graph, or a record's subgraph, in its place; corrections do not apply there.
        """
        if parser not in PARSERS:
            raise AskgraphError(f"There is no parser {parser}. Choose from {', '.join(PARSERS)}.")
        clock = _Clock()
        result = Result(question, self.graph.name, "error", timings=clock)
        try:
            _check(question)
            view = view or self.graph.view()
            rank, parsers = self._parsers_of(view.graph)
            with clock.step("link"):
                recall = self.memory.recall(without) if view.has_store else self._blank.recall()
                linked = self.linker.link(question, view, given, recall.names)
            with clock.step("parse"):
                proposal = choosing.propose(linked, view, recall, parser, parsers.get(parser))
            result = replace(result, readings=proposal.readings)
            if proposal.refusal or not proposal.readings:
                spans = spans_of(linked, (), view)
                result = replace(result, status="no_answer", message=proposal.refusal, spans=spans)
                result = with_caveats(result, view)
            else:
                with clock.step("query"):
                    result = self._answered(result, linked, proposal.readings[0], view)
            # What a person has ruled on is not guessed at behind their back.
            if self._may_have_gap(result, inference, parser) and (
                inference == "always" or not recall.about(question)
            ):
                with clock.step("infer"):
                    return self._at_gap(result, Evidence(linked, rank.classifier), view, inference)
            return result
        except AskgraphError as error:
            return replace(result, status="error", message=str(error))

    def guess(self, question: str, parser: str = "auto") -> Result:
        """As `ask`, but infers an answer wherever the graph states none and suggests one."""
        return self.ask(question, parser, inference="always")

    def _parsers_of(self, graph: Graph) -> tuple[RankParser, dict[str, Parser]]:
        if graph is self.graph:
            return self.rank, self.parsers
        rank = RankParser(self._models, classifier_for(graph, self._models.phrases))
        return rank, parsers_for(self._models, rank)

    def _may_have_gap(self, result: Result, inference: Inference, parser: str) -> bool:
        knowledge = self.reasoner.knowledge
        if parser == "templates" or result.status == "error":
            return False
        if result.reading is None or result.status == "no_answer":
            return inference == "always" or (inference == "auto" and knowledge.works)
        is_open = result.confidence < _BEYOND_DOUBT and not result.reading.taught
        return knowledge.sees_gaps and is_open

    def _at_gap(
        self, result: Result, evidence: Evidence, view: View, inference: Inference
    ) -> Result:
        """Infers what was asked for. Failing that, no answer is better than the next-best edge."""
        rival, is_asked = result.reading if result.answers else None, inference == "always"
        intent = self.reasoner.unmet(evidence, view, rival, is_asked)
        if intent is None:
            return result
        guess = None if inference == "off" else self.reasoner.guess(intent, view, is_asked)
        if guess is None and rival is None:
            return result
        result = as_inferred(result, guess, view) if guess else as_unmet(result, intent, view)
        spans = spans_of(evidence.question, (intent.topic,), view)
        labels = labels_of(result.sparql, view)
        return with_caveats(replace(result, spans=spans, labels=labels), view)

    def show(self, question: str, reading: Reading) -> Result:
        """The result of a reading that the user chose."""
        clock = _Clock()
        result = Result(question, self.graph.name, "error", readings=(reading,), timings=clock)
        try:
            _check(question)
            view = self.graph.view()
            with clock.step("link"):
                is_embedded = isinstance(self.graph, EmbeddedGraph)
                linked = self._linked(question) if is_embedded else self.linker.link(question, view)
            with clock.step("query"):
                return self._answered(result, linked, reading, view)
        except AskgraphError as error:
            return replace(result, message=str(error))

    def _answered(
        self, result: Result, linked: LinkedQuestion, reading: Reading, view: View
    ) -> Result:
        if reading.query is None or reading.is_typed:
            run = partial(run_limited, view) if view.has_store else view.run
            table = run(reading.sparql, MOST_ANSWERS)
        elif reading.is_heavy and view.has_store and not view.is_sampled:
            table = run_limited(view, reading.sparql, MOST_ANSWERS, _HEAVY_SECONDS)
        else:
            table = view.answer(reading.query, reading.sparql, MOST_ANSWERS)
        table = best_first(view, reading, table, self.reasoner.knowledge.rarest_first)
        result = replace(
            result,
            reading=reading,
            columns=table.columns,
            rows=present(view, reading, table),
            complete=table.complete,
            spans=spans_of(linked, reading.links, view),
            labels=labels_of(reading.sparql, view),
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
