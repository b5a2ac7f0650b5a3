"""Learns where a set of questions prefers the lesser-known of several answers."""

from collections import Counter
from collections.abc import Iterable

from askgraph.graphs.base import Graph
from askgraph.graphs.edges import contained
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.inference.intent import chain_query
from askgraph.query.model import Step
from askgraph.training.lessons import Lesson
from askgraph.training.supervision import Marker

_LEAST_LEAD = 3


def fit_order(graph: Graph, lessons: Iterable[Lesson]) -> set[Step]:
    """The last steps after which the least connected answer was right more often than the most."""
    lead: Counter[Step] = Counter()
    for lesson in lessons if isinstance(graph, EmbeddedGraph) else ():
        if not (lesson.example and lesson.example.answers and lesson.outline):
            continue
        chains = [(term, p) for term, paths in lesson.outline.paths.items() for p in paths if p]
        if len(chains) != 1:
            continue
        marker = Marker(lesson, graph.view())
        things = marker.walker.evaluate(chain_query(*chains[0]))
        if len(things) > 1:
            degrees, is_right = (
                marker.view.edges.degrees_of(things),
                contained(things, marker.entities),
            )
            lead[chains[0][1][-1]] += int(is_right[degrees.argmin()]) - int(
                is_right[degrees.argmax()]
            )
    return {step for step, count in lead.items() if count >= _LEAST_LEAD}
