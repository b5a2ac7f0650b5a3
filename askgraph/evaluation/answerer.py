"""Puts a benchmark's question to the pipeline. It is given no gold answer and no other record."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Posed
from askgraph.evaluation.staging import given_topics, subgraph_graph, topic_terms
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.graphs.base import View
from askgraph.graphs.manifest import graph_folder
from askgraph.graphs.memory import SUBGRAPHS_FOLDER, MemoryGraph, subgraphs_of
from askgraph.graphs.pruning import PrunedView
from askgraph.graphs.spelling import name_key
from askgraph.inference.reasoner import Inference
from askgraph.parsers.models import CURRENT_FILE
from askgraph.pipeline import Pipeline
from askgraph.query.model import Term
from askgraph.result import Result

_BRACKETS = re.compile(r"\[([^\[\]]+)\]")


class Answerer:
    """A graph that is given by name is opened only if some question has no subgraph."""

    def __init__(
        self,
        graph: Pipeline | str,
        parser: str = "auto",
        inference: Inference = "auto",
        seed: int = 0,
        db: Path | None = None,
    ) -> None:
        self.parser, self.inference, self.seed, self._db = parser, inference, seed, db
        self._graph = graph
        self.name = graph if isinstance(graph, str) else graph.graph.name

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline.open(self.name, self._db) if isinstance(self._graph, str) else self._graph

    @cached_property
    def _subgraphs(self) -> MemoryGraph:
        return subgraphs_of(self.name)

    @cached_property
    def _on_subgraphs(self) -> Pipeline:
        return Pipeline(self._subgraphs, self._db)

    def open_for(self, posed: Posed) -> Pipeline:
        return self.pipeline if posed.subgraph is None else self._on_subgraphs

    def settings(self) -> dict[str, Any]:
        """What must stay the same for a saved run to go on."""
        folder = graph_folder(self.name)
        pointers = (folder / CURRENT_FILE, folder / SUBGRAPHS_FOLDER / CURRENT_FILE)
        return {
            "graph": folder.name,
            "parser": self.parser,
            "inference": self.inference,
            "seed": self.seed,
            "models": [path.read_text() for path in pointers if path.exists()],
        }

    def pruned(self, posed: Posed, share: float) -> Posed:
        """With that share of the topics' edges removed from its subgraph, if it has one."""
        if posed.subgraph is None or not share:
            return posed
        if not posed.topics:
            raise AskgraphError(f"“{posed.question}” has no q_entity whose edges could be removed.")
        names = {topic.name for topic in posed.topics}
        return posed._replace(subgraph=posed.subgraph.without_share(names, share, self._lot(posed)))

    def ask(self, posed: Posed, share: float | None = None) -> Result:
        """With a `share`, even of 0, the graph loses that many edges and its corrections."""
        pipeline = self.open_for(posed)
        if len(posed.question) > LONGEST_QUESTION:
            return pipeline.ask(posed.question)  # Refuses it, before any work on its names.
        view: View
        if posed.subgraph is not None:
            view = subgraph_graph(self._subgraphs, posed).view()
        elif share is not None:
            view = PrunedView(pipeline.graph, self._topics(posed), share, self._lot(posed))
        else:
            view = pipeline.graph.view()
        try:
            given = given_topics(posed, view, pipeline.linker)
        except AskgraphError as error:  # An endpoint failed.
            return Result(posed.question, self.name, "error", str(error))
        return pipeline.ask(posed.question, self.parser, given, None, self.inference, view)

    def _lot(self, posed: Posed) -> str:
        """A question loses the same edges wherever it stands in a file."""
        return f"{self.seed} {posed.question}"

    def _topics(self, posed: Posed) -> Iterator[Term]:
        """The file's, or else the names in brackets, or else what the whole graph reads it as."""
        view, question = self.pipeline.graph.view(), posed.question
        if posed.topics:
            yield from topic_terms(posed, view)
        elif names := _BRACKETS.findall(question):
            links = self.pipeline.linker.link(question, view).links
            keys = set(map(name_key, names))
            yield from (link.term for link in links if name_key(link.name) in keys)
        elif readings := self.pipeline.ask(question, inference="off").readings:
            proper = [link for link in readings[0].links if link.name[:1].isupper()]
            yield from (link.term for link in proper or readings[0].links[:1])
