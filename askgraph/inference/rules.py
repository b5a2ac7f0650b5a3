"""What was learned about one relation: which paths predict its targets, and who has it at all.

Rules name only relations, never an entity, so they cannot remember an edge.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from askgraph.graphs.edges import EdgeIndex, Ids, contained, distinct
from askgraph.inference.walks import Gap, Path, Shares, Walks
from askgraph.parsers.models import Trees
from askgraph.parsers.vocabulary import Floats
from askgraph.query.model import Step

_REACHED = 60
COMMONEST = 12
_COUNTS = slice(3, 6)
"""The columns of `Suspects.rows` that count a node's edges."""
_BLUR = 0.2


class Rule(NamedTuple):
    path: Path
    precision: float
    """The share of walks along the path that ended at a hidden target."""


class Suspects(NamedTuple):
    """The nodes that may fill a gap, as rows of numbers."""

    nodes: Ids
    votes: Shares
    """By [node, rule]."""
    rows: Floats


def suspects(gap: Gap, walks: Walks, rules: Sequence[Rule], commonest: Ids) -> Suspects:
    """Those that the rules favour, and the relation's commonest targets."""
    edges, known = gap.edges, gap.known
    columns, reached, shares = walks.along([rule.path for rule in rules])
    precisions = np.array([rule.precision for rule in rules])
    ends, places = np.unique(reached, return_inverse=True)
    favour = np.bincount(places, shares * precisions[columns], len(ends))
    favoured = ends[np.argsort(-favour, kind="stable")[: _REACHED + len(known)]]
    nodes = distinct(np.concatenate((favoured, commonest)))
    nodes = nodes[~contained(nodes, known) & (nodes != gap.source)]

    table, kept = np.zeros((len(nodes), len(rules))), contained(reached, nodes)
    table[nodes.searchsorted(reached[kept]), columns[kept]] = shares[kept]
    votes, is_hidden = table * precisions, contained(nodes, gap.hidden)
    total = votes.sum(axis=1)
    uses = edges.fan_sizes(nodes, gap.step ^ 1) - is_hidden
    degrees = edges.degrees_of(nodes) - is_hidden
    own = (
        total,
        total / total.max(initial=1e-9),
        (table > 0) @ precisions,
        uses,
        degrees,
        uses / np.maximum(degrees, 1),
        np.full(len(nodes), len(known)),
    )
    rows = np.column_stack((*own, table)).astype(np.float32)
    # A hidden edge must not be what makes its target a suspect.
    fair = (uses > 0) | (total > 0)
    return Suspects(nodes[fair], votes[fair], rows[fair])


def blurred(rows: Floats, seed: int) -> Floats:
    """The rows with noise on their counts, for training.

    From exact counts, trees learn that Drama being one film short of its usual total means Drama,
    which would give a removed edge back.
    """
    rows = rows.copy()
    counts = rows[:, _COUNTS]
    counts *= np.random.default_rng(seed).lognormal(0, _BLUR, counts.shape)
    return rows


def targets_of(edges: EdgeIndex, step: int) -> tuple[Ids, Ids]:
    """Every target of the step, and how many edges lead to each."""
    groups = np.flatnonzero(edges.group_step == step ^ 1)
    owners = edges.first_group.searchsorted(groups, "right") - 1
    return owners.astype(np.int32), edges.first_target[groups + 1] - edges.first_target[groups]


def commonest_targets(edges: EdgeIndex, step: int) -> Ids:
    """None that only a few edges lead to, since a single edge would then decide."""
    targets, uses = targets_of(edges, step)
    order = np.argsort(-uses, kind="stable")[:COMMONEST]
    return targets[order[uses[order] > 2]]


def profiles(edges: EdgeIndex, nodes: Ids, steps: Sequence[Step]) -> Floats:
    """Which of the steps each node has."""
    columns = [edges.fan_sizes(nodes, edges.step_id(step)) > 0 for step in steps]
    return np.column_stack([np.ones(len(nodes)), *columns]).astype(np.float32)


@dataclass(frozen=True)
class Rules:
    rules: Sequence[Rule]
    target: Trees
    """The chance that a suspect is a missing target."""
    companions: Sequence[Step]
    holder: Trees
    """The chance that a thing has the relation at all, from which of its companions it has."""

    def expectation(self, gap: Gap) -> float:
        """Low for a place of death, on someone without a date of death."""
        source = np.array([gap.source], np.int32)
        return float(self.holder.predict(profiles(gap.edges, source, self.companions))[0])

    def chances(self, found: Suspects) -> Shares:
        if not len(found.nodes):
            return np.empty(0)
        # Few examples make few trees and many ties, which the plain vote then breaks.
        return self.target.predict(found.rows) * (0.99 + 0.01 * found.rows[:, 1])

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules,
            "target": self.target.text,
            "companions": self.companions,
            "holder": self.holder.text,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Rules":
        return cls(
            [Rule(tuple(Step(*s) for s in path), precision) for path, precision in fields["rules"]],
            Trees(fields["target"]),
            [Step(*step) for step in fields["companions"]],
            Trees(fields["holder"]),
        )
