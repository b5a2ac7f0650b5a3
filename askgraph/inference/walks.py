"""Where the short paths from one entity lead, and how likely a random walk is to end there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.edges import NO_IDS, EdgeIndex, Ids, contained
from askgraph.parsers.search.ground import is_direct
from askgraph.query.model import Step

Path = tuple[Step, ...]
Shares = NDArray[np.float64]

LONGEST = 3
WIDEST_FAN = 250
"""Sharing a hub, such as a genre, says next to nothing, so no walk leaves by a wider fan."""
_WIDEST_FRONT = 500


def plain_steps(edges: EdgeIndex) -> NDArray[np.bool_]:
    """Not those of unions and statements, which only repeat a direct edge."""
    return _plain(tuple(edges.relations))


@lru_cache(8)
def _plain(relations: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.array([is_direct(r) and "|" not in r for r in relations], bool).repeat(2)


@dataclass(frozen=True)
class Gap:
    """The edges of one step that an entity may lack."""

    edges: EdgeIndex
    source: int
    step: int
    hidden: Ids
    """The targets to treat as absent, which is how training makes gaps. Else empty."""

    @property
    def known(self) -> Ids:
        targets = self.edges.follow(np.array([self.source], np.int32), self.step)
        return targets[~contained(targets, self.hidden)]


class Walks:
    """One row for each path and node that it reaches. No walk returns to the source."""

    def __init__(self, gap: Gap) -> None:
        edges = self._edges = gap.edges
        self._base = 2 * len(edges.relations) + 1
        usable = plain_steps(edges)
        codes, nodes, shares = np.zeros(1, np.int64), np.array([gap.source], np.int32), np.ones(1)
        levels = []
        for length in range(LONGEST):
            front = np.argsort(-shares, kind="stable")[:_WIDEST_FRONT]
            owners, steps, targets, fans = edges.spread(nodes[front], usable, WIDEST_FAN)
            kept = targets != gap.source
            if length == 0:
                kept &= (steps != gap.step) | ~contained(targets, gap.hidden)
                fans = np.where(steps == gap.step, max(len(gap.known), 1), fans)
            owners = front[owners[kept]]
            codes, nodes, shares = _summed(
                codes[owners] * self._base + steps[kept] + 1,
                targets[kept],
                shares[owners] / fans[kept],
            )
            levels.append((codes, nodes, shares))
        self.codes, self.nodes, self.shares = map(np.concatenate, zip(*levels, strict=True))

    def paths_to(self, nodes: Ids) -> list[Path]:
        return [self._path(code) for code in np.unique(self.codes[contained(self.nodes, nodes)])]

    def along(self, paths: Sequence[Path]) -> tuple[Ids, Ids, Shares]:
        """For each end of one of the paths: which path, which node, and the share of its walks."""
        if not paths:
            return NO_IDS, NO_IDS, np.empty(0)
        wanted = np.array([self._code(path) for path in paths])
        order = wanted.argsort().astype(np.int32)
        columns = order.take(wanted.searchsorted(self.codes, sorter=order), mode="clip")
        rows = wanted[columns] == self.codes
        return columns[rows], self.nodes[rows], self.shares[rows]

    def _code(self, path: Path) -> int:
        code = 0
        for step in map(self._edges.step_id, path):
            if step < 0:
                return -1
            code = code * self._base + step + 1
        return code

    def _path(self, code: int) -> Path:
        rest, last = divmod(int(code), self._base)
        return (*(self._path(rest) if rest else ()), self._edges.step(last - 1))


def _summed(
    codes: NDArray[np.int64], nodes: Ids, shares: Shares
) -> tuple[NDArray[np.int64], Ids, Shares]:
    order = np.lexsort((nodes, codes))
    codes, nodes = codes[order], nodes[order]
    firsts = np.flatnonzero(np.diff(codes, prepend=-1) | np.diff(nodes, prepend=-1))
    return codes[firsts], nodes[firsts], np.add.reduceat(shares[order], firsts)


def route(edges: EdgeIndex, start: int, path: Path, end: int, avoiding: int) -> list[int]:
    """The nodes of one walk along the path, from `start` to `end`, which it must reach."""
    layers = [np.array([start], np.int32)]
    for step in path:
        reached = edges.follow(layers[-1], edges.step_id(step))
        layers.append(reached[reached != avoiding])
    nodes = [end]
    for step, layer in zip(reversed(path), reversed(layers[:-1]), strict=True):
        before = edges.follow(np.array(nodes[:1], np.int32), edges.step_id(step.flipped()))
        before = before[contained(before, layer)]
        nodes.insert(0, int(before[edges.degrees_of(before).argmin()]))
    return nodes
