"""A graph on this machine: an Oxigraph store beside its name and edge indexes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

from askgraph.graphs.base import Caption, Graph, Match, Relation, Table, View
from askgraph.graphs.details import (
    PRECISION,
    UNIT,
    Details,
    Source,
    annotations_query,
    shown_predicates,
)
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.graphs.indexing import VOCABULARY_FILE
from askgraph.graphs.names import NameIndex
from askgraph.query.dialects import Dialect, local_name
from askgraph.query.model import Step, Term
from askgraph.query.sparql import Speller

STORE_FOLDER = "store"
_MOST_DETAILED = 200
_MOST_ANNOTATED = 2000


class EmbeddedGraph(Graph):
    """`data` holds the store and the indexes, and is never written to again."""

    def __init__(self, name: str, title: str, dialect: Dialect, folder: Path, data: Path) -> None:
        self.name, self.title, self.dialect, self.folder = name, title, dialect, folder
        self.data = data
        self.store = Store.read_only(str(data / STORE_FOLDER))
        self.names = NameIndex(data)
        self.edges = EdgeIndex.open(data)

    def view(self) -> "EmbeddedView":
        return EmbeddedView(self)

    @cached_property
    def relations(self) -> Mapping[str, Relation]:
        stored = json.loads((self.data / VOCABULARY_FILE).read_text())
        return {
            predicate: Relation(label, tuple(aliases), description)
            for predicate, (label, aliases, description) in stored.items()
        }

    @cached_property
    def detail_predicates(self) -> set[str]:
        """Those that the graph uses, so that no answer waits for details that are not there."""
        return {
            predicate
            for predicate in (PRECISION, UNIT, *shown_predicates(self.dialect))
            if next(self.store.quads_for_pattern(None, NamedNode(predicate), None), None)
        }


class EmbeddedView(View):
    graph: EmbeddedGraph

    def __init__(self, graph: EmbeddedGraph) -> None:
        self.graph, self.edges = graph, graph.edges
        self._captions: dict[Term, Caption] = {}
        self._captioned: dict[Term, int] = {}

    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return {text: self.graph.names.look_up(text) for text in texts}

    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return {text: self.graph.names.search(text) for text in texts}

    def node(self, term: Term) -> int | None:
        return self.graph.names.node(term)

    def terms(self, nodes: Ids) -> list[Term]:
        return self.graph.names.terms(nodes.tolist())

    def fetch(self, node_sets: Sequence[Ids], likely: Iterable[tuple[Term, Step]] = ()) -> None:
        """Every edge is in the index already."""

    def captions(self, terms: Iterable[Term]) -> Mapping[Term, Caption]:
        terms = list(terms)
        if new := [term for term in terms if term not in self._captions]:
            known = self.graph.names.labelled(new)
            self._captioned |= {term: node for term, (node, _) in known.items()}
            self._captions |= {t: known[t][1] if t in known else unlabelled(t) for t in new}
        return {term: self._captions[term] for term in terms}

    def degrees(self, terms: Sequence[Term]) -> Mapping[Term, int]:
        return self.degrees_in(self.edges, terms)

    def degrees_in(self, edges: EdgeIndex, terms: Sequence[Term]) -> Mapping[Term, int]:
        self.captions(terms)  # They bring the ids along, and will be needed anyway.
        known = [term for term in terms if term in self._captioned]
        nodes = np.array([self._captioned[term] for term in known], np.int32)
        return dict(zip(known, edges.degrees_of(nodes).tolist(), strict=True))

    def run(self, sparql: str, max_rows: int) -> Table:
        return to_table(self.graph.store.query(sparql), max_rows)

    def details(self, entities: Sequence[Term], sources: Sequence[Source]) -> Details:
        graph, details = self.graph, Details()
        for predicate in map(NamedNode, graph.detail_predicates - {PRECISION, UNIT}):
            for entity in entities[:_MOST_DETAILED]:
                assert isinstance(entity, NamedNode)
                if quad := next(graph.store.quads_for_pattern(entity, predicate, None), None):
                    details.facts.setdefault(entity, {})[predicate.value] = cast(Term, quad.object)
        if graph.detail_predicates & {PRECISION, UNIT}:
            spell = Speller(graph.dialect)
            if select := annotations_query(sources, spell):
                for row in self.run(spell.with_prefixes(select), _MOST_ANNOTATED).named_rows():
                    details.annotate(row)
        return details


def unlabelled(term: Term) -> Caption:
    return Caption(local_name(term.value) if isinstance(term, NamedNode) else term.value)


def to_table(results: object, max_rows: int) -> Table:
    """Oxigraph's results of a SELECT or an ASK."""
    if isinstance(results, QueryBoolean):
        return Table(("answer",), ((Literal(bool(results)),),))
    assert isinstance(results, QuerySolutions)
    columns = tuple(variable.value for variable in results.variables)
    rows: tuple[tuple[Term | None, ...], ...] = tuple(
        tuple(solution) for solution in islice(results, max_rows + 1)
    )
    return Table(columns, rows[:max_rows], complete=len(rows) <= max_rows)
