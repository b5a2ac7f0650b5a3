"""One question's view of a graph from which some of its topic's edges were removed."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from askgraph.errors import AskgraphError
from askgraph.graphs.base import Caption, Graph, Match
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walked import WalkedView
from askgraph.query.dialects import PS, WDT, P, in_form, property_form
from askgraph.query.model import Step, Term

_Item = TypeVar("_Item")


class Edge(NamedTuple):
    subject: int
    relation: str
    value: int


def random_share(items: Sequence[_Item], share: float, seed: str) -> list[_Item]:
    """Rounded up or down by lot, so that 5% of four items is still 5% on average.

    With one seed, a larger share includes every smaller one.
    """
    dice = random.Random(seed)
    count = int(share * len(items) + dice.random())
    return dice.sample(items, len(items))[:count]


def facts_of(edges: EdgeIndex, nodes: Iterable[int]) -> dict[Edge, list[Edge]]:
    """Each fact about the nodes, with all the edges that state it.

    Wikidata states a fact twice: as a direct edge, and through a statement.
    """
    facts: dict[Edge, list[Edge]] = defaultdict(list)
    for node in nodes:
        for step_id, targets in edges.fans(node).items():
            step = edges.step(step_id)
            if "|" in step.relation:
                continue
            form, direct = property_form(step.relation), in_form(step.relation, WDT)
            exit_ = Step(in_form(step.relation, P if form == PS else PS), step.inverse)
            for target in targets.tolist():
                edge = _edge(node, step, target)
                ends = edges.fans(target).get(edges.step_id(exit_)) if form in (P, PS) else None
                if ends is None:
                    facts[edge].append(edge)
                    continue
                end = int(ends[0])
                fact = _edge(node, Step(direct, step.inverse), end)
                facts[fact] += [edge, _edge(target, exit_, end)]
    return facts


def _edge(source: int, step: Step, target: int) -> Edge:
    subject, value = (target, source) if step.inverse else (source, target)
    return Edge(subject, step.relation, value)


def without_edges(edges: EdgeIndex, removed: Iterable[Edge]) -> EdgeIndex:
    """A new index. The edges also leave the unions that their relations are part of."""
    unions = [relation for relation in edges.relations if "|" in relation]
    positions = set()
    for subject, relation, value in removed:
        for name in (relation, *(union for union in unions if relation in union.split("|"))):
            step = edges.step_id(Step(name))
            for source, way, target in ((subject, step, value), (value, step ^ 1, subject)):
                first, last = edges.first_group[source : source + 2]
                group = first + edges.group_step[first:last].searchsorted(way)
                start, end = edges.first_target[group : group + 2]
                positions.add(start + edges.targets[start:end].searchsorted(target))
    if not positions:
        return edges
    gone = np.array(sorted(positions))
    first_target = _shifted(edges.first_target, gone)
    emptied = np.flatnonzero(np.diff(first_target) == 0)
    return replace(
        edges,
        first_group=_shifted(edges.first_group, emptied),
        group_step=np.delete(edges.group_step, emptied),
        first_target=np.delete(first_target, emptied),
        targets=np.delete(edges.targets, gone),
    )


def _shifted(bounds: Ids, deleted: np.ndarray) -> Ids:
    """Sorted positions in an array, as they are once some of its items are deleted."""
    runs = np.diff(bounds.searchsorted(deleted, "right"), prepend=0, append=len(bounds))
    return bounds - np.arange(len(runs), dtype=np.int32).repeat(runs)


class PrunedView(WalkedView):
    """Takes only names from the stored graph, which it leaves untouched."""

    def __init__(self, graph: Graph, topics: Iterable[Term], share: float, seed: str) -> None:
        if not isinstance(graph, EmbeddedGraph):
            raise AskgraphError(
                f"{graph.title} is an endpoint, whose edges cannot be removed. Load the graph, "
                "or use records that carry their own subgraph."
            )
        self.graph, self._whole = graph, graph.view()
        nodes = {node for node in map(self.node, topics) if node is not None}
        facts = facts_of(graph.edges, nodes)
        self.removed = random_share(sorted(facts), share, seed)
        self.edges = without_edges(graph.edges, (e for fact in self.removed for e in facts[fact]))

    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return self._recounted(self._whole.look_up(texts))

    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return self._recounted(self._whole.search(texts))

    def _recounted(self, found: Mapping[str, Sequence[Match]]) -> Mapping[str, Sequence[Match]]:
        """The stored popularity counts the removed edges too."""
        degrees = self.degrees([match.term for matches in found.values() for match in matches])
        return {
            text: [m._replace(popularity=degrees.get(m.term, m.popularity)) for m in matches]
            for text, matches in found.items()
        }

    def degrees(self, terms: Sequence[Term]) -> Mapping[Term, int]:
        return self._whole.degrees_in(self.edges, terms)

    def node(self, term: Term) -> int | None:
        return self._whole.node(term)

    def terms(self, nodes: Ids) -> list[Term]:
        return self._whole.terms(nodes)

    def captions(self, terms: Iterable[Term]) -> Mapping[Term, Caption]:
        return self._whole.captions(terms)
