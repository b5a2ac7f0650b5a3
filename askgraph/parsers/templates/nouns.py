"""Checks a reworded question's noun against the answers: are they the "cities" that it asks for?"""

import numpy as np

from askgraph.errors import AskgraphError
from askgraph.graphs.base import View
from askgraph.graphs.edges import contained, distinct
from askgraph.graphs.sandbox import run_limited
from askgraph.graphs.walk import Walker
from askgraph.linking.mentions import LinkedQuestion, Method

_MOST_ANSWERS = 200
_MOST_EDGES = 50


def share_that_are(noun: str, sparql: str, question: LinkedQuestion, view: View) -> float | None:
    """None if the graph has no class of that name, or the query no answers."""
    classes = [
        link.term
        for link in question.links
        if question.words[link.start : link.end] == (noun,) and link.method != Method.SEARCHED
    ]
    if not classes:
        return None
    try:
        rows = run_limited(view, sparql, _MOST_ANSWERS).rows
    except AskgraphError:
        return None  # Another reading may yet answer the question.
    answers = {row[0] for row in rows if row and row[0]}
    things = Walker(view).nodes(answers)
    if not len(things):
        return None
    view.fetch([things])
    walker = Walker(view)
    kinds = distinct(np.concatenate([walker.subclasses(walker.nodes([c])) for c in classes]))
    # Any edge will do, because being an actor is an occupation and not a class.
    owners, _, targets = view.edges.around(things, _MOST_EDGES)
    return len(distinct(owners[contained(targets, kinds)])) / len(things)
