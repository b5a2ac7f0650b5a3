"""Turns a query that a parser found into a reading."""

from dataclasses import replace

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind
from askgraph.linking.mentions import Link
from askgraph.parsers.base import Reading
from askgraph.parsers.search.ground import Ground
from askgraph.query.english import to_english
from askgraph.query.model import IsA, Query, Top
from askgraph.query.sparql import to_sparql

MOST_READINGS = 5
_MANY, _MANY_TO_MEASURE = 5000, 300


def is_heavy(query: Query, peak: int) -> bool:
    """Whether it needs a time limit. `peak` is the most things that it holds at any point."""
    tops = [operation for operation in query.operations if isinstance(operation, Top)]
    measures = [*query.columns, *(top.measure for top in tops if top.measure)]
    # The store may join a class with all that is measured, however few of its members are left.
    has_class = any(isinstance(operation, IsA) for operation in query.operations)
    if any(m.of_class is not None or (m.count and has_class) for m in measures):
        return True
    return peak > (_MANY_TO_MEASURE if measures else _MANY) and len(query.operations) > 1


def reading_of(
    query: Query,
    view: View,
    confidence: float,
    parser: str,
    links: tuple[Link, ...] = (),
    unexplained: tuple[str, ...] = (),
) -> Reading:
    captions, graph = view.captions(query.terms()), view.graph

    def relation_name(relation: str) -> str:
        is_description = relation.partition("|")[0] in graph.dialect.descriptions
        return "description" if is_description else graph.relation(relation).label

    text = to_english(query, lambda term: captions[term].label, relation_name)
    return Reading(
        to_sparql(query, graph.dialect), text, confidence, parser, links, query, unexplained
    )


def as_asked(ground: Ground, query: Query, things: Ids) -> Query:
    """Years for "in what year", except before the common era, where they would be off by one."""
    edges = ground.edges
    if not ground.cues.wants_year or query.head != "list" or query.columns:
        return query
    are_dates = np.all((edges.kinds[things] == Kind.DATE) & (edges.values[things] >= 1))
    return replace(query, head="year") if are_dates else query
