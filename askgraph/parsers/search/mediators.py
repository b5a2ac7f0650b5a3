"""Freebase states a marriage or a role at a nameless node, which is never itself the answer."""

from collections.abc import Iterator

import numpy as np

from askgraph.graphs.edges import Kind, contained
from askgraph.graphs.subgraph import is_nameless
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.search.ground import Ground
from askgraph.query.dialects import FREEBASE
from askgraph.query.model import Among, Follow

_BRIDGED, _EXITS = 8, 4


def past_mediators(ground: Ground, hops: list[Candidate]) -> list[Candidate]:
    """The first hops, with each that ends at such nodes taken one step further."""
    if not ground.links[0].term.value.startswith(FREEBASE):
        return hops
    view, kinds = ground.view, ground.edges.kinds
    ending = [c for c in hops if len(c.things) and kinds[c.things[0]] == Kind.ENTITY]
    firsts = view.terms(np.array([c.things[0] for c in ending], np.int32))
    captions = view.captions(firsts)
    halfway = [c for c, t in zip(ending, firsts, strict=True) if is_nameless(captions[t].label)]
    bridged = sorted(halfway, key=lambda candidate: -candidate.promise)[:_BRIDGED]
    ground.fetch([candidate.things for candidate in bridged])
    replaced = set(map(id, halfway))
    kept = [candidate for candidate in hops if id(candidate) not in replaced]
    return kept + [further for candidate in bridged for further in _exits(ground, candidate)]


def _exits(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    start = candidate.anchors[0]
    for option in ground.likeliest(ground.steps_from(candidate.things), start.span, 1, _EXITS):
        follow = Follow(ground.step(option))
        further = ground.applied(candidate, follow, uses=(option.use,), cost=0.0, hops=1)
        if contained(start.nodes, further.things).any():
            further = ground.applied(further, Among(start.terms, negated=True), cost=0.0)
        if len(further.things):
            yield further
