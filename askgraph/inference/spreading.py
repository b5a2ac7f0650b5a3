"""Ranks the answers of a chain of steps whose first edge is missing."""

from typing import NamedTuple

import numpy as np

from askgraph.graphs.edges import EdgeIndex, Ids, contained
from askgraph.inference.rules import Rules, Suspects, commonest_targets, suspects, targets_of
from askgraph.inference.walks import Gap, Path, Shares, Walks

_ORDINARY_TARGETS = 300
_WIDEST_FAN = 100
_MOST_PAIRS = 200_000


class Ranked(NamedTuple):
    """Answers, the likeliest first."""

    answers: Ids
    chances: Shares
    filler: int
    """The target of the missing edge that does most for the first answer."""
    support: Path
    """The path that most suggests the filler. Empty if it is only a common target."""


def rank_answers(gap: Gap, rules: Rules, onward: Path, needs_path: bool) -> Ranked | None:
    """Each possible filler passes its chance on to whatever the further steps lead to.

    With `needs_path`, being a common target of the relation is not enough to be a filler.
    """
    edges = gap.edges
    found = suspects(gap, Walks(gap), rules.rules, commonest_targets(edges, gap.step))
    if needs_path:
        found = Suspects._make(part[found.votes.any(axis=1)] for part in found)
    fillers, chances = found.nodes, rules.chances(found)
    chances = chances / max(chances.sum(), 1) if onward else chances
    if onward and not needs_path and len(ordinary := _ordinary_targets(gap)):
        # An unknown director's films are still likelier to be dramas than westerns.
        rest = max(1 - chances.sum(), 0) / len(ordinary)
        fillers = np.concatenate((fillers, ordinary))
        chances = np.concatenate((chances, np.full(len(ordinary), rest)))
    owners, ends = _ends(edges, fillers, onward, gap.source)
    if not len(ends):
        return None
    answers, places = np.unique(ends, return_inverse=True)
    totals = np.bincount(places, chances[owners])
    order = np.lexsort((-edges.degrees_of(answers), -totals))
    backers = owners[places == order[0]]
    best = backers[chances[backers].argmax()]
    votes = found.votes[best] if best < len(found.nodes) else np.zeros(0)
    support = rules.rules[int(votes.argmax())].path if votes.any() else ()
    return Ranked(answers[order], totals[order].clip(0, 1), int(fillers[best]), support)


def _ordinary_targets(gap: Gap) -> Ids:
    """The targets of an even sample of the step's edges."""
    targets, uses = targets_of(gap.edges, gap.step)
    places = np.linspace(0, uses.sum(), _ORDINARY_TARGETS * bool(len(uses)), endpoint=False)
    sample: Ids = targets[uses.cumsum().searchsorted(places, "right")]
    return sample.compress(~contained(sample, gap.known) & (sample != gap.source))


def _ends(edges: EdgeIndex, starts: Ids, path: Path, avoiding: int) -> tuple[Ids, Ids]:
    """Each start, by its position, paired once with each node that the path leads it to."""
    owners, nodes = np.arange(len(starts), dtype=np.int32), starts
    for step in path:
        sources, targets = edges.pairs_by_position(nodes, edges.step_id(step), _WIDEST_FAN)
        pairs = np.unique(owners[sources].astype(np.int64) << 32 | targets)[:_MOST_PAIRS]
        owners, nodes = (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)
        owners, nodes = owners[nodes != avoiding], nodes[nodes != avoiding]
    return owners, nodes
