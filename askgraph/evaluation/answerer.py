"""Puts a benchmark's question to the pipeline. It is given no gold answer and no other record."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Posed
from askgraph.evaluation.staging import given_topics, subgraph_view, topic_terms
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.graphs.base import View
from askgraph.graphs.manifest import graph_folder
from askgraph.graphs.memory import SUBGRAPHS_FOLDER, MemoryGraph, subgraphs_of
from askgraph.graphs.pruning import PrunedView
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
            view = subgraph_view(self._subgraphs, posed)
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

    def _topics(self, posed: Posed) -> list[Term]:
        """The file's, or else the names in brackets, or else what the whole graph reads it as."""
        view = self.pipeline.graph.view()
        if posed.topics:
            return topic_terms(posed, view)
        if _BRACKETS.search(posed.question):
            linked = self.pipeline.linker.link(posed.question, view)
            names = set(_BRACKETS.findall(posed.question))
            if terms := [link.term for link in linked.links if link.name in names]:
                return terms
        readings = self.pipeline.ask(posed.question, inference="off").readings
        links = readings[0].links if readings else ()
        return [link.term for link in [k for k in links if k.name[:1].isupper()] or links[:1]]
