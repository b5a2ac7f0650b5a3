"""A record's subgraph as a graph of its own, in memory and for one question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
from pyoxigraph import BlankNode, Literal, NamedNode
from rapidfuzz import fuzz, process

from askgraph.graphs.base import Caption, Graph, Match, NameKind, Relation
from askgraph.graphs.catalog import open_graph
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.graphs.manifest import graph_folder
from askgraph.graphs.spelling import name_key, shortened
from askgraph.graphs.subgraph import Subgraph, is_nameless
from askgraph.graphs.walked import WalkedView
from askgraph.query.dialects import FREEBASE, PLAIN, XSD
from askgraph.query.model import Term

SUBGRAPHS_FOLDER = "subgraphs"
_ENTITY = "urn:entity:"
_ANY_ENTITY = BlankNode()
_VALUE = re.compile(
    r"(?P<gYear>[12]\d{3})|(?P<gYearMonth>\d{4}-\d\d)|(?P<date>\d{4}-\d\d-\d\d)"
    r"|(?P<decimal>-?(0|[1-9]\d*)(\.\d+)?)",
    re.ASCII,
)
_SEARCH_HITS, _LEAST_LIKENESS = 8, 85
_EMPTY = Subgraph.of(())


class MemoryGraph(Graph):
    """`folder` holds the models for all of a benchmark's subgraphs."""

    title = "The question's subgraph"
    dialect = PLAIN

    def __init__(self, name: str, folder: Path, subgraph: Subgraph = _EMPTY) -> None:
        self.name, self.folder, self.subgraph = name, folder, subgraph

    def holding(self, subgraph: Subgraph) -> "MemoryGraph":
        return MemoryGraph(self.name, self.folder, subgraph)

    def view(self) -> "MemoryView":
        return MemoryView(self)

    @cached_property
    def relations(self) -> Mapping[str, Relation]:
        return dict(sorted(map(_relation, self.subgraph.relations)))


def subgraphs_of(name: str, is_new: bool = False) -> MemoryGraph:
    """What is trained on records is kept under a graph's name, apart from that graph's models.

    With `is_new`, the name need not be known yet.
    """
    folder = graph_folder(name)
    if not is_new and not (folder / SUBGRAPHS_FOLDER).is_dir():
        open_graph(name)  # Refuses a mistyped name.
    return MemoryGraph(f"{folder.name}'s subgraphs", folder / SUBGRAPHS_FOLDER)


@lru_cache(50_000)
def _relation(name: str) -> tuple[str, Relation]:
    iri = FREEBASE + quote(name.replace(" ", "_"), safe="")
    return iri, Relation.named(iri, (), (), "")


def term_named(name: str) -> Term:
    if value := _VALUE.fullmatch(name):
        return Literal(name, datatype=NamedNode(f"{XSD}{value.lastgroup}"))
    return NamedNode(_ENTITY + quote(name, safe=""))


def _name_of(term: Term) -> str:
    is_entity = isinstance(term, NamedNode)
    return unquote(term.value.removeprefix(_ENTITY)) if is_entity else term.value


class MemoryView(WalkedView):
    graph: MemoryGraph

    def __init__(self, graph: MemoryGraph) -> None:
        self.graph, subgraph = graph, graph.subgraph
        self._names = subgraph.names
        self._nodes = {name: node for node, name in enumerate(self._names)}
        terms = (term_named(n) if _VALUE.fullmatch(n) else _ANY_ENTITY for n in self._names)
        relations = [_relation(name)[0] for name in subgraph.relations]
        self.edges = EdgeIndex.build(subgraph.triples, relations, terms)
        self._degrees: list[int] = self.edges.degrees().tolist()

    @cached_property
    def _by_key(self) -> Mapping[str, list[tuple[str, NameKind]]]:
        found = defaultdict(list)
        for name in self._names:
            if not is_nameless(name) and not _VALUE.fullmatch(name):
                found[name_key(name)].append((name, NameKind.LABEL))
                if (short := shortened(name)) != name:
                    found[name_key(short)].append((name, NameKind.SHORTENED))
        found.pop("", None)
        return found

    def _matches(self, key: str) -> list[Match]:
        return [
            Match(term_named(name), name, kind, self._degrees[self._nodes[name]])
            for name, kind in self._by_key.get(key, ())
        ]

    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return {text: self._matches(name_key(text)) for text in texts}

    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        def alike(text: str) -> list[Match]:
            hits = process.extract(
                name_key(text),
                list(self._by_key),
                scorer=fuzz.WRatio,
                score_cutoff=_LEAST_LIKENESS,
                limit=_SEARCH_HITS,
            )
            return [match for key, _, _ in hits for match in self._matches(key)]

        return {text: alike(text) for text in texts}

    def node(self, term: Term) -> int | None:
        return self._nodes.get(_name_of(term))

    def terms(self, nodes: Ids) -> list[Term]:
        return [term_named(self._names[node]) for node in np.asarray(nodes).tolist()]

    def captions(self, terms: Iterable[Term]) -> Mapping[Term, Caption]:
        return {term: Caption(_name_of(term)) for term in terms}

    def degrees(self, terms: Sequence[Term]) -> Mapping[Term, int]:
        nodes = {term: self.node(term) for term in terms}
        return {term: self._degrees[node] for term, node in nodes.items() if node is not None}
