"""Turns a query that a parser found into a reading."""

from dataclasses import replace

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind
from askgraph.linking.mentions import Link
from askgraph.parsers.base import Reading
from askgraph.parsers.search.ground import Ground
from askgraph.query.english import to_english
from askgraph.query.model import Query
from askgraph.query.sparql import to_sparql

MOST_READINGS = 5
HEAVY = 5000
"""A query that passes through more things than this is run with a time limit."""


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
