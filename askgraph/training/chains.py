"""Finds the chains of relations that give exactly a question's answers, whatever its wording.

The search follows the wording, so it never reaches a chain whose wording is not yet understood.
"""

from collections.abc import Iterator

from askgraph.graphs.edges import Ids, contained, distinct
from askgraph.inference.intent import chain_query
from askgraph.inference.walks import Path, plain_steps
from askgraph.linking.mentions import Link
from askgraph.parsers.phrases import HOPS
from askgraph.query.model import Query
from askgraph.training.supervision import Marker

_LARGEST_SET = 1500
_MOST_SETS = 60


def exact_chains(topic: Link, marker: Marker) -> Iterator[Query]:
    """The shortest first."""
    edges = marker.view.edges
    usable = plain_steps(edges)
    last_steps = distinct(edges.steps_from(marker.entities) ^ 1)
    are_entities = len(marker.entities) >= len(marker.answers)
    sets: list[tuple[Path, Ids]] = [((), marker.walker.nodes([topic.term]))]
    for hop in range(HOPS):
        grown = []
        for path, things in sorted(sets, key=lambda pair: len(pair[1]))[:_MOST_SETS]:
            steps = edges.steps_from(things)
            if hop == HOPS - 1 and are_entities:
                steps = steps[contained(steps, last_steps)]
            for step in steps[usable[steps]].tolist():
                longer, reached = (*path, edges.step(step)), edges.follow(things, step)
                query = chain_query(topic.term, longer)
                if hop == 1 and len(query.operations) > len(longer):
                    reached = reached[reached != topic.node]
                if len(reached) == len(marker.answers) and marker.f1_of(query, reached) == 1:
                    yield query
                if 0 < len(reached) <= _LARGEST_SET:
                    grown.append((longer, reached))
        sets = grown
