"""The edges that lead from a question's entities to its answer, few enough to draw."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal as OneOf
from typing import NamedTuple

import numpy as np
from pyoxigraph import NamedNode

from askgraph.graphs.base import Graph, View
from askgraph.graphs.edges import Ids, Kind, contained, kind_and_value
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walk import Walker
from askgraph.literals import YEAR, date_text, quantity_text
from askgraph.query.dialects import END_TIME, POINT_IN_TIME, START_TIME, local_name
from askgraph.query.model import (
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    Operation,
    Query,
    Step,
    Term,
    Top,
    leads_to_statement,
)
from askgraph.query.sparql import Speller
from askgraph.result import Inferred, Result
from askgraph.showing.reach import Reach, query_of
from askgraph.showing.series import amount_of

Role = OneOf["named", "between", "record", "answer", "guess"]
"""`named` by the question; a `record` is a Wikidata statement."""

MOST_ENDS = 3
_MOST_COMPARED = 50
_IS_A = "is a"


class Stop(NamedTuple):
    label: str
    role: Role


class Edge(NamedTuple):
    """`near` is the end that is closer to the question. Inverse, it points from `far` to `near`."""

    near: Hashable
    label: str
    far: Hashable
    inverse: bool = False
    is_supposed: bool = False
    """The graph does not state it."""


@dataclass
class Trail:
    stops: dict[Hashable, Stop] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    left_out: int = 0
    """How many more things the query reaches than are drawn."""


def trail_of(graph: Graph, result: Result) -> Trail | None:
    """None if the query is free SPARQL, or has no edge to show. An endpoint is sent no request."""
    if result.inferred:
        return _of_guess(result.inferred, result)
    if (query := query_of(result)) is None:
        return None
    if isinstance(graph, EmbeddedGraph):
        trail = _Tracer(graph.view(), result).trace(query)
    else:
        trail = _outline(graph, result, query)
    trail.edges = list(dict.fromkeys(trail.edges))
    return trail if trail.edges else None


def _of_guess(inferred: Inferred, result: Result) -> Trail:
    trail = Trail()
    named = {span.candidates[0].label for span in result.spans}
    for fact in (*inferred.path, inferred.supposed, *inferred.onward):
        is_forward = fact.subject in trail.stops or fact.subject in named
        near, far = (fact.subject, fact.value)[:: 1 if is_forward else -1]
        is_supposed = fact is inferred.supposed
        trail.edges.append(Edge(near, fact.relation, far, not is_forward, is_supposed))
        trail.stops |= {
            end: Stop(end, "named" if end in named else "between") for end in (near, far)
        }
    trail.stops[result.answers[0].label] = Stop(result.answers[0].label, "guess")
    return trail


class _Tracer:
    """Goes back from a few of the answers, by one route each."""

    def __init__(self, view: View, result: Result) -> None:
        self.view, self.result, self.walker = view, result, Walker(view)
        self.trail = Trail()

    def trace(self, query: Query) -> Trail:
        reach = Reach.of(query, self.walker)
        things = self._ends(reach)
        self.trail.left_out = len(reach.sets[-1]) - len(things)
        for thing in self.walker.nodes(query.terms()).tolist():
            self._stop(thing, "named")
        steps = list(zip(reach.query.operations, reach.sets, strict=False))
        for operation, before in reversed(steps):
            is_alone = len(things) == 1
            sources = (self._back(thing, operation, before, is_alone) for thing in things)
            things = list(dict.fromkeys(sources))
        joined = {end for edge in self.trail.edges for end in (edge.near, edge.far)}
        self.trail.stops = {key: stop for key, stop in self.trail.stops.items() if key in joined}
        return self.trail

    def _ends(self, reach: Reach) -> list[int]:
        """Only answers that the SPARQL gave: it may break a tie otherwise than the index does."""
        reached, answers = reach.sets[-1], self.result.answers
        if reach.query.head != "list":
            is_refuted = reach.query.head == "ask" and answers[0].value == "false"
            ends = reached[:MOST_ENDS].tolist()
            return [self._stop(end, "between" if is_refuted else "answer") for end in ends]
        entities = self.walker.nodes(NamedNode(a.value) for a in answers[:MOST_ENDS] if a.is_entity)
        nodes = entities[contained(entities, reached)] if len(entities) else reached
        labels = {answer.value: answer.label for answer in answers}
        labels |= {str(amount): a.label for a in answers if (amount := amount_of(a)) is not None}
        nodes, ends = nodes[:_MOST_COMPARED], []
        for node, term in zip(nodes.tolist(), self.view.terms(nodes), strict=True):
            label = labels.get(term.value) or labels.get(str(kind_and_value(term)[1]))
            if label and len(ends) < MOST_ENDS:
                self.trail.stops[node] = Stop(label, "answer")
                ends.append(node)
        return ends

    def _back(self, thing: int, operation: Operation, before: Ids, is_alone: bool) -> int:
        """Notes the edges by which the operation gave this thing, and returns its source."""
        match operation:
            case Follow(step):
                sources = self._follow(thing, step.flipped())
                source = self._stop(sources[contained(sources, before)].item(0))
                self._edge(source, step, thing)
                return source
            case Instances():
                cls: int = next(c for c in before.tolist() if self._is_a(thing, c))
                self.trail.edges.append(Edge(self._stop(cls), _IS_A, thing, inverse=True))
                return cls
            case Has(path, targets, negated=False):
                self._path(thing, path, self.walker.nodes(targets))
            case IsA(term, negated=False) if is_alone:
                cls = self.walker.nodes([term]).item()
                self.trail.edges.append(Edge(cls, _IS_A, thing, inverse=True))
            case Compare(step) | Top(Measure(step, count=False)) if is_alone:
                self._values(thing, step)
            case During() if is_alone:
                for relation in (START_TIME, END_TIME, POINT_IN_TIME):
                    self._values(thing, Step(relation))
        return thing

    def _path(self, thing: int, path: Sequence[Step], targets: Ids) -> None:
        for at, step in enumerate(path):
            onward = Has(tuple(path[at + 1 :]), tuple(self.view.terms(targets)))
            reached = self._stop(self.walker.apply(self._follow(thing, step), onward).item(0))
            self._edge(reached, step.flipped(), thing)
            thing = reached

    def _values(self, thing: int, step: Step) -> None:
        """Of several values, which one counted is not known, so none is drawn."""
        if len(values := self._follow(thing, step)) == 1:
            self._edge(thing, step, self._stop(values.item()))

    def _is_a(self, thing: int, cls: int) -> bool:
        return len(self.walker.members(_one(thing), self.view.terms(_one(cls))[0])) > 0

    def _follow(self, thing: int, step: Step) -> Ids:
        return self.walker.apply(_one(thing), Follow(step))

    def _edge(self, near: int, step: Step, far: int) -> None:
        for end, way in ((far, step), (near, step.flipped())):
            if leads_to_statement(way):
                self.trail.stops[end] = Stop("", "record")
        label = self.view.graph.relation(step.relation).label
        self.trail.edges.append(Edge(near, label, far, step.inverse))

    def _stop(self, node: int, role: Role = "between") -> int:
        if node not in self.trail.stops:
            self.trail.stops[node] = Stop(self._label(self.view.terms(_one(node))[0]), role)
        return node

    def _label(self, term: Term) -> str:
        kind, _ = kind_and_value(term)
        if kind == Kind.DATE:  # Its precision is not at hand, and the year is true at any.
            return date_text(term.value, YEAR)
        if kind == Kind.NUMBER:
            return quantity_text(term.value)
        return self.view.captions([term])[term].label


def _one(node: int) -> Ids:
    return np.array([node], np.int32)


def _outline(graph: Graph, result: Result, query: Query) -> Trail:
    """The query's own edges. An endpoint returns only the answers, so what lies between is "?"."""
    trail, spell = Trail(), Speller(graph.dialect)
    if query.head == "ask":
        return trail

    def named(terms: Sequence[Term]) -> Hashable:
        labels = (result.labels.get(spell.term(t)) or local_name(t.value) for t in terms)
        trail.stops[tuple(terms)] = Stop(" or ".join(labels), "named")
        return tuple(terms)

    def unknown(step: Step) -> Hashable:
        key = len(trail.stops)
        trail.stops[key] = Stop("", "record") if leads_to_statement(step) else Stop("?", "between")
        return key

    def join(near: Hashable, step: Step, far: Hashable) -> Hashable:
        trail.edges.append(Edge(near, graph.relation(step.relation).label, far, step.inverse))
        return far

    here = start = named(query.start)
    for operation in query.operations:
        match operation:
            case Follow(step):
                here = join(here, step, unknown(step))
            case Instances():
                here = join(here, Step(graph.dialect.instance_of, True), unknown(Step("")))
            case Has((*onward, last), targets, negated=False):
                holder = here
                for step in onward:
                    holder = join(holder, step, unknown(step))
                join(named(targets), last.flipped(), holder)
    if here != start and query.head == "list":
        labels = [answer.label for answer in result.answers]
        trail.stops[here] = Stop("\n".join(labels[:MOST_ENDS]), "answer")
        trail.left_out = max(len(labels) - MOST_ENDS, 0)
    return trail
