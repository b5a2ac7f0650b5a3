"""A query under construction, with its answers and the words that it accounts for."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from askgraph.graphs.edges import Ids
from askgraph.linking.mentions import Link, Method, Range
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.vocabulary import Floats
from askgraph.query.model import Operation, Query, Term

WORD_REWARD = 2.0
"""What accounting for one whole word adds to a candidate's promise."""


class Use(NamedTuple):
    """A relation in a query, as hop `role` from a span, or anywhere if there is no span."""

    sense: int
    span: Range | None
    role: int


class Anchor(NamedTuple):
    """One linked entity, or two that "or" or "and" joins."""

    links: tuple[Link, ...]
    terms: tuple[Term, ...]
    nodes: Ids
    span: Range
    mask: int
    cost: float
    """How far its links fall short of being plainly right."""

    @property
    def is_implied(self) -> bool:
        return self.links[0].method == Method.IMPLIED


@dataclass(slots=True)
class Candidate:
    query: Query
    things: Ids
    anchors: tuple[Anchor, ...]
    uses: tuple[Use, ...]
    taken: int
    """The tokens that links and cues have claimed."""
    covered: Floats
    """How well each token is accounted for, from 0 to 1."""
    cost: float
    promise: float
    """A rough score, for the beam."""
    hops: int = 0
    before: int = 0
    """How many things there were before the last operation."""
    idle: int = 0
    """How many of its constraints exclude nothing."""
    peak: int = 0
    """The most things that it held at any point."""

    @property
    def links(self) -> tuple[Link, ...]:
        links = self.anchors[0].links
        for anchor in self.anchors[1:]:
            links += anchor.links
        return links

    def is_free(self, anchor: Anchor) -> bool:
        if anchor.is_implied:
            return not any(used.is_implied for used in self.anchors)
        return not anchor.mask & self.taken

    def grown(
        self,
        evidence: Evidence,
        operations: tuple[Operation, ...],
        things: Ids,
        uses: tuple[Use, ...] = (),
        anchor: Anchor | None = None,
        cue: int = 0,
        cost: float = 0.3,
        hops: int = 0,
    ) -> "Candidate":
        cost += self.cost
        covered, claimed = self.covered, cue
        for use in uses:
            cost -= min(float(evidence.affinity(use.span, use.role)[use.sense]), 0.5)
            covered = np.maximum(covered, evidence.explains[use.sense >> 1])
        if anchor is not None:
            cost += anchor.cost - 2.0 * anchor.is_implied
            cue |= anchor.mask
            claimed |= 0 if anchor.is_implied else anchor.mask
        if cue:
            covered = np.maximum(covered, evidence.vector(cue))
        return Candidate(
            self.query.then(*operations),
            things,
            (*self.anchors, anchor) if anchor else self.anchors,
            self.uses + uses,
            self.taken | claimed,
            covered,
            cost,
            WORD_REWARD * float(evidence.weights @ covered) - cost,
            self.hops + hops,
            len(self.things) if operations else self.before,
            self.idle + (anchor is not None and len(things) == len(self.things)),
            max(self.peak, len(things)),
        )

    def asking(self, query: Query) -> "Candidate":
        return replace(self, query=query)
