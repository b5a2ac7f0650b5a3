"""The triples that a benchmark's record carries: names and dotted relations, as in Freebase."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count

import numpy as np

from askgraph.graphs.edges import Ids
from askgraph.graphs.pruning import random_share
from askgraph.graphs.spelling import name_key

_MACHINE_ID = re.compile(r"[mg]\.[0-9a-z_]+")
# Joining a node's edges in pairs is quadratic, and a real mediator has only a few.
_MOST_MEDIATED = 24


def is_nameless(name: str) -> bool:
    return _MACHINE_ID.fullmatch(name) is not None


@dataclass(frozen=True, eq=False)
class Subgraph:
    """Compact, since training keeps thousands."""

    names: Sequence[str]
    relations: Sequence[str]
    triples: Ids
    """Rows of subject, relation and object, as positions in the two lists."""

    @classmethod
    def of(cls, triples: Iterable[Sequence[str]]) -> "Subgraph":
        names: dict[str, int] = defaultdict(count().__next__)
        relations: dict[str, int] = defaultdict(count().__next__)
        rows = dict.fromkeys((names[s], relations[r], names[o]) for s, r, o in triples)
        table = np.array(list(rows), np.int32).reshape(-1, 3)
        return cls(tuple(map(sys.intern, names)), tuple(map(sys.intern, relations)), table)

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        names, relations = self.names, self.relations
        return ((names[s], relations[r], names[o]) for s, r, o in self.triples.tolist())

    def without_share(self, topics: Collection[str], share: float, seed: str) -> "Subgraph":
        """Without that share of the topics' edges, and without what only those edges named."""
        respelled = set(map(name_key, set(topics).difference(self.names)))
        nodes = [
            node
            for node, name in enumerate(self.names)
            if name in topics or (respelled and name_key(name) in respelled)
        ]
        rows = np.flatnonzero(np.isin(self.triples[:, ::2], nodes).any(axis=1)).tolist()
        if not (removed := random_share(rows, share, seed)):
            return self
        # Numbered anew in a fixed order, since the old numbers tell where the gaps were.
        return Subgraph.of(sorted(replace(self, triples=np.delete(self.triples, removed, 0))))

    def without_mediators(self, topics: Collection[str]) -> "Subgraph":
        """Freebase joins the parts of one fact at a nameless node. Each pair becomes one edge.

        >>> roles = [("Ann", "actor.film", "m.01"), ("m.01", "performance.film", "Heat")]
        >>> list(Subgraph.of(roles).without_mediators(["Ann"]))
        [('Ann', 'actor.film..performance.film', 'Heat')]
        """
        degrees = np.bincount(self.triples[:, ::2].ravel(), minlength=len(self.names))
        nameless = {name for name in self.names if is_nameless(name)}
        if not nameless or nameless.issuperset(topics or self.names):
            return self  # Where ids stand for everything, they mark no mediator.
        few = (self.names[node] for node in np.flatnonzero(degrees <= _MOST_MEDIATED).tolist())
        mediators = nameless.intersection(few).difference(topics)
        kept, entries, exits = [], defaultdict(list), defaultdict(list)
        for subject, relation, value in self:
            if subject not in mediators and value not in mediators:
                kept.append((subject, relation, value))
            elif subject not in mediators:
                entries[value].append((relation, subject))
            elif value not in mediators:
                exits[subject].append((relation, value))
        for mediator in sorted(mediators):
            kept += _joined(entries[mediator], exits[mediator])
        return Subgraph.of(kept)


def _joined(
    entries: list[tuple[str, str]], exits: list[tuple[str, str]]
) -> Iterator[tuple[str, str, str]]:
    """A subgraph often holds only one direction of an edge, so two on one side are joined too."""
    pairs = [(entry, exit_) for entry in entries for exit_ in exits]
    for side, other in ((exits, entries), (entries, exits)):
        covered = {name for _, name in other}
        pairs += combinations(sorted(end for end in side if end[1] not in covered), 2)
    for (first, subject), (second, value) in pairs:
        if subject != value:
            yield subject, f"{first}..{second}", value
