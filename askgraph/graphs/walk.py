"""Evaluates a query's operations on the edge index, as its SPARQL would on the store."""

import operator
from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.base import View
from askgraph.graphs.edges import NO_IDS, Ids, Kind, contained, distinct
from askgraph.query.dialects import END_TIME, POINT_IN_TIME, START_TIME
from askgraph.query.model import (
    Among,
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Operation,
    Query,
    Step,
    Term,
    Top,
)

_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_MOST_NAMES_READ = 5000


def _kept(things: Ids, members: Ids, negated: bool) -> Ids:
    inside = contained(things, members)
    return things[~inside if negated else inside]


class Walker:
    """Remembers ids and class trees, so make a new one after `View.fetch`."""

    def __init__(self, view: View, known: Iterable[tuple[Term, int]] = ()) -> None:
        self.view, self.edges = view, view.edges
        self._nodes: dict[Term, int | None] = dict(known)
        self.instance_of = self.edges.step_id(Step(view.graph.dialect.instance_of))
        self.subclass_of = self.edges.step_id(Step(view.graph.dialect.subclass_of))

    def nodes(self, terms: Iterable[Term]) -> Ids:
        found = set()
        for term in terms:
            if term not in self._nodes:
                self._nodes[term] = self.view.node(term)
            found.add(self._nodes[term])
        return np.array(sorted(node for node in found if node is not None), np.int32)

    def evaluate(self, query: Query) -> Ids:
        """The things that the query lists, counts or asks about."""
        things = self.nodes(query.start)
        for operation in query.operations:
            things = self.apply(things, operation)
        return things

    def in_order(self, query: Query) -> Ids:
        """The same things, in the order that the query asks for, if it asks for one."""
        match query.operations:
            case (*earlier, Top() as top):
                return self._top(self.evaluate(Query(query.start, tuple(earlier))), top)
        return self.evaluate(query)

    def apply(self, things: Ids, operation: Operation) -> Ids:
        edges = self.edges
        match operation:
            case Follow(step):
                return self._follow(things, step)
            case Instances():
                return edges.follow(self.subclasses(things), self.instance_of ^ 1)
            case Has(path, targets, negated):
                holders = self.nodes(targets)
                for step in reversed(path):
                    holders = edges.follow(holders, edges.step_id(step.flipped()))
                return _kept(things, holders, negated)
            case IsA(cls, negated):
                return _kept(things, self.members(things, cls), negated)
            case Among(listed, negated):
                return _kept(things, self.nodes(listed), negated)
            case Compare():
                return self._compare(things, operation)
            case During(first_year, last_year):
                return self._during(things, first_year, last_year)
            case NameMatches(text, at_start):
                return self._named(things[:_MOST_NAMES_READ], text.lower(), at_start)
            case Top():
                return np.sort(self._top(things, operation))

    def _follow(self, things: Ids, step: Step) -> Ids:
        known = self.edges.step_id(step)
        if known >= 0 or "|" not in step.relation:
            return self.edges.follow(things, known)
        parts = (Step(relation, step.inverse) for relation in step.relation.split("|"))
        return distinct(np.concatenate([self._follow(things, part) for part in parts]))

    def subclasses(self, classes: Ids) -> Ids:
        if len(classes) != 1:
            return self.edges.closure(classes, self.subclass_of ^ 1)
        return self.edges.remembered_closure(int(classes[0]), self.subclass_of ^ 1)

    def members(self, things: Ids, cls: Term) -> Ids:
        owners, types = self.edges.pairs(things, self.instance_of)
        return owners[contained(types, self.subclasses(self.nodes([cls])))]

    def values(self, things: Ids, step: Step) -> tuple[Ids, Ids]:
        return self.edges.pairs(things, self.edges.step_id(step))

    def _compare(self, things: Ids, compare: Compare) -> Ids:
        owners, nodes = self.values(things, compare.step)
        values, holds = self.edges.values[nodes], _OPERATORS[compare.operator]
        if isinstance(compare.bound, int | float):
            of_kind = self.edges.kinds[nodes] == (Kind.DATE if compare.is_year else Kind.NUMBER)
            values = np.floor(values) if compare.is_year else values
            return distinct(owners[of_kind & holds(values, compare.bound)])
        bounds = self.edges.values[self.values(self.nodes([compare.bound]), compare.step)[1]]
        return distinct(owners[holds(values[:, None], bounds[None, :]).any(axis=1)])

    def _years(self, statements: Ids, relation: str) -> NDArray[np.float64]:
        owners, nodes = self.values(statements, Step(relation))
        years = np.full(len(statements), np.nan)
        years[statements.searchsorted(owners)] = np.floor(self.edges.values[nodes])
        return years

    def _during(self, statements: Ids, first_year: int, last_year: int) -> Ids:
        point = self._years(statements, POINT_IN_TIME)
        start, end = (
            np.where(np.isnan(years), point, years)
            for years in (self._years(statements, START_TIME), self._years(statements, END_TIME))
        )
        is_dated = ~(np.isnan(start) & np.isnan(end))
        held: Ids = statements[is_dated & ~(start > last_year) & ~(end < first_year)]
        return held

    def _named(self, things: Ids, text: str, at_start: bool) -> Ids:
        terms = self.view.terms(things)
        captions = self.view.captions(terms)
        labels = (captions[term].label.lower() for term in terms)
        keep = [label.startswith(text) if at_start else text in label for label in labels]
        return np.array(list(compress(things.tolist(), keep)), np.int32)

    def _keys(
        self, things: Ids, measure: Measure | None, kind: Kind
    ) -> tuple[Ids, NDArray[np.float64]]:
        owners, nodes = self.values(things, measure.step) if measure else (things, things)
        if measure and measure.count:
            if measure.of_class is not None:
                owners = owners[contained(nodes, self.members(distinct(nodes), measure.of_class))]
            owners, counts = np.unique(owners, return_counts=True)
            return owners, counts.astype(np.float64)
        of_kind = self.edges.kinds[nodes] == kind
        return owners[of_kind], self.edges.values[nodes[of_kind]]

    def _top(self, things: Ids, top: Top) -> Ids:
        owners, keys = self._keys(things, top.measure, Kind.DATE if top.by_date else Kind.NUMBER)
        if not len(owners):
            return NO_IDS
        in_order = owners[np.argsort(-keys if top.descending else keys, kind="stable")]
        ranked = in_order[np.sort(np.unique(in_order, return_index=True)[1])]
        return ranked[top.offset : top.offset + top.limit]
