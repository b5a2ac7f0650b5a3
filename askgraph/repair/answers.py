"""Finds the terms that a typed answer may stand for, so that the search can aim at them."""

import numpy as np
from pyoxigraph import Literal, NamedNode

from askgraph.feedback.values import find_values
from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind, distinct, kind_and_value
from askgraph.graphs.spelling import name_key
from askgraph.linking.linker import Linker
from askgraph.linking.mentions import LinkedQuestion
from askgraph.query.dialects import XSD
from askgraph.query.model import Term
from askgraph.repair.entities import find_entities

_HOPS = 2
_EDGES_A_STEP = 20
_MOST_NODES = 5000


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


def _nearby(question: LinkedQuestion, view: View) -> Ids:
    reached = frontier = distinct(np.array([link.node for link in question.links], np.int32))
    for _ in range(_HOPS):
        view.fetch([frontier])
        frontier = distinct(view.edges.around(frontier, _EDGES_A_STEP)[2])
        reached = distinct(np.concatenate((reached, frontier)))
        frontier = frontier[view.edges.kinds[frontier] == Kind.ENTITY][:_MOST_NODES]
    return reached
