"""Finds what a typed answer may stand for, and the short paths from a question to it."""

from collections.abc import Sequence

import numpy as np
from pyoxigraph import Literal, NamedNode

from askgraph.feedback.values import find_values
from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind, contained, distinct, kind_and_value
from askgraph.graphs.spelling import name_key
from askgraph.graphs.walk import Walker
from askgraph.linking.linker import Linker
from askgraph.linking.mentions import LinkedQuestion
from askgraph.query.dialects import PQ, XSD, property_form
from askgraph.query.model import Follow, Query, Term, leads_to_statement
from askgraph.repair.entities import find_entities

_HOPS = 2
_EDGES_A_STEP = 20
_MOST_NODES = 5000
_MOST_TOPICS = 6


def answer_terms(text: str, question: LinkedQuestion, linker: Linker, view: View) -> list[Term]:
    """The values near the question's entities that read as the text, then entities of that name."""
    nearby = _nearby(question, view)
    kinds, values = view.edges.kinds[nearby], view.edges.values[nearby]
    is_meant = np.zeros(len(nearby), bool)
    for found in find_values(linker.link(text, view)):
        if found.kind == "date":
            _, day = kind_and_value(Literal(found.value, datatype=NamedNode(XSD + "date")))
            is_meant = (kinds == Kind.DATE) & np.isclose(values, day, rtol=0)
            break
        is_meant |= (kinds == Kind.NUMBER) & (values == float(found.value))
        is_meant |= (kinds == Kind.DATE) & (np.floor(values) == float(found.value))
    texts = view.terms(nearby[kinds == Kind.TEXT])
    written = [term for term in texts if name_key(term.value) == name_key(text)]
    entities = find_entities(text, linker, view)
    # A label reads as the text too, but whoever types a name means the thing.
    return [*view.terms(nearby[is_meant]), *entities, *written]


def paths_to(answers: Sequence[Term], question: LinkedQuestion, view: View) -> list[Query]:
    """Queries of one or two hops that give an answer, whatever the question's words suggest.

    Call it after `answer_terms`, which fetches the edges. The shortest and narrowest come first.
    """
    # Numbers and dates have no id to look up, so they are recognised among the nearby values.
    nearby = _nearby(question, view)
    values = nearby[view.edges.kinds[nearby] != Kind.ENTITY]
    typed = values[np.array([term in answers for term in view.terms(values)], bool)]
    wanted = distinct(np.concatenate((Walker(view).nodes(answers), typed)))
    edges, sizes = view.edges, dict[Query, tuple[int, int]]()
    for link in question.links[:_MOST_TOPICS]:
        for first, middles in edges.fans(link.node).items():
            one_hop = Query((link.term,), (Follow(edges.step(first)),))
            if contained(wanted, middles).any():
                sizes[one_hop] = 1, len(middles)
            middles = middles[edges.kinds[middles] == Kind.ENTITY][:_MOST_NODES]
            _, steps, targets = edges.around(middles, _EDGES_A_STEP)
            for second in distinct(steps[contained(targets, wanted)]).tolist():
                sizes[one_hop.then(Follow(edges.step(second)))] = 2, int((steps == second).sum())
    return sorted((q for q in sizes if _is_plain(q, view)), key=sizes.__getitem__)


def _is_plain(path: Query, view: View) -> bool:
    """Whether it follows facts, and enters a statement only for a qualifier."""
    *before, last = steps = list(path.steps())
    is_qualifier = property_form(last.relation) == PQ and not last.inverse
    return (
        all(view.graph.dialect.is_fact(step.relation) for step in steps)
        and not leads_to_statement(last)
        and any(map(leads_to_statement, before)) == is_qualifier
    )


def _nearby(question: LinkedQuestion, view: View) -> Ids:
    reached = frontier = distinct(np.array([link.node for link in question.links], np.int32))
    for _ in range(_HOPS):
        view.fetch([frontier])
        frontier = distinct(view.edges.around(frontier, _EDGES_A_STEP)[2])
        reached = distinct(np.concatenate((reached, frontier)))
        frontier = frontier[view.edges.kinds[frontier] == Kind.ENTITY][:_MOST_NODES]
    return reached
