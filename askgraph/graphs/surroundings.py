"""Tests which edges join a question's entities to a set of things."""

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.edges import NO_IDS, EdgeIndex, Ids, distinct, ranges


class Surroundings:
    """Every edge of a few nodes, hubs included, laid out to be tested against many sets."""

    def __init__(self, edges: EdgeIndex, nodes: Ids, without_step: int) -> None:
        groups, owners = ranges(edges.first_group, nodes)
        wanted = edges.group_step[groups] != without_step
        groups, owners = groups[wanted], owners[wanted]
        self._owners, self._steps = nodes[owners], edges.group_step[groups]
        self._ends = (edges.first_target[groups + 1] - edges.first_target[groups]).cumsum()
        # Consecutive groups are copied as one slice.
        openings = groups[np.diff(groups, prepend=-2) != 1]
        closings = groups[np.diff(groups, append=-2) != 1]
        firsts, lasts = (
            edges.first_target[openings].tolist(),
            edges.first_target[closings + 1].tolist(),
        )
        slices = (edges.targets[first:last] for first, last in zip(firsts, lasts, strict=True))
        self._targets = np.concatenate([NO_IDS, *slices], dtype=np.intp)
        self._marked = np.zeros(len(edges.kinds), bool)

    def _hits(self, things: Ids) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        self._marked[things] = True
        positions = self._marked.take(self._targets).nonzero()[0]
        self._marked[things] = False
        return positions, self._ends.searchsorted(positions, "right")

    def steps_reaching(self, things: Ids) -> dict[int, list[int]]:
        """For each node, its steps that lead to at least one of the things."""
        groups = distinct(self._hits(things)[1].astype(np.int32))
        found: dict[int, list[int]] = {}
        for node, step in zip(
            self._owners[groups].tolist(), self._steps[groups].tolist(), strict=True
        ):
            found.setdefault(node, []).append(step)
        return found

    def neighbours(self, things: Ids) -> set[tuple[int, int]]:
        """The pairs of a node and a thing that some edge joins."""
        positions, groups = self._hits(things)
        return set(
            zip(self._owners[groups].tolist(), self._targets[positions].tolist(), strict=True)
        )
