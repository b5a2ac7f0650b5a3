"""A graph's edges as arrays, so that the search can walk whole sets of nodes in microseconds.

Nodes are integers, and a set of nodes is a sorted array. A step is `2 * relation + inverse`.
Each node's edges are grouped by step, so listing the steps of a hub never touches its edges.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import Literal

from askgraph.query.dialects import XSD
from askgraph.query.model import Step, Term

Ids = NDArray[np.int32]
NO_IDS: Ids = np.empty(0, np.int32)

_ARRAYS = ("first_group", "group_step", "first_target", "targets", "kinds", "values")
_DATE_TYPES = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth")}
_TEXT_TYPES = {XSD + name for name in ("string", "boolean", "anyURI")}
_DATE = re.compile(r"([+-]?\d+)(?:-(\d\d)(?:-(\d\d))?)?")


class Kind(IntEnum):
    ENTITY = 0
    DATE = 1
    NUMBER = 2
    TEXT = 3


def kind_and_value(term: Term) -> tuple[Kind, float]:
    """What sort of thing a term is, and its place in order: a number, or a date in years."""
    if not isinstance(term, Literal):
        return Kind.ENTITY, np.nan
    datatype = term.datatype.value
    if datatype in _DATE_TYPES and (date := _DATE.match(term.value)):
        year, month, day = (int(part or 1) for part in date.groups())
        return Kind.DATE, year + (max(month - 1, 0) * 31 + max(day - 1, 0)) / 372
    if term.language is None and datatype not in _TEXT_TYPES:
        try:
            return Kind.NUMBER, float(term.value)
        except ValueError:
            pass
    return Kind.TEXT, np.nan


def distinct(ids: Ids) -> Ids:
    """The ids sorted, each once. Several times faster than np.unique on short arrays."""
    if len(ids) < 2:
        return ids
    ids = np.sort(ids)
    return ids[np.concatenate(((True,), ids[1:] != ids[:-1]))]


def contained(ids: Ids, members: Ids) -> NDArray[np.bool_]:
    """Which of the ids are in the sorted array `members`."""
    if not len(members):
        return np.zeros(len(ids), bool)
    found: NDArray[np.bool_] = members.take(members.searchsorted(ids), mode="clip") == ids
    return found


def ranges(bounds: Ids, rows: Ids, cap: int | None = None) -> tuple[Ids, Ids]:
    """The positions from bounds[row] to bounds[row + 1], and which of the rows each is from."""
    starts = bounds[rows]
    sizes = bounds[rows + 1] - starts
    if cap is not None:
        sizes = np.minimum(sizes, cap)
    owners = np.arange(len(rows), dtype=np.int32).repeat(sizes)
    offsets = (starts - sizes.cumsum(dtype=np.int32) + sizes)[owners]
    return np.arange(len(owners), dtype=np.int32) + offsets, owners


@dataclass(frozen=True, eq=False)
class EdgeIndex:
    relations: Sequence[str]
    first_group: Ids
    group_step: Ids
    first_target: Ids
    targets: Ids
    kinds: NDArray[np.int8]
    values: NDArray[np.float64]

    @classmethod
    def build(
        cls,
        triples: Ids,
        relations: Sequence[str],
        terms: Iterable[Term],
        unions: Iterable[str] = (),
    ) -> "EdgeIndex":
        """Index rows of (subject, relation, object) ids; `terms` lists the nodes in id order."""
        relations = list(relations)
        for union in unions:
            members = [i for i, iri in enumerate(relations) if iri in union.split("|")]
            copies = triples[np.isin(triples[:, 1], members)]
            copies[:, 1] = len(relations)
            triples = np.concatenate((triples, copies))
            relations.append(union)
        described = np.fromiter(map(kind_and_value, terms), dtype="i1,f8")
        step_count = max(2 * len(relations), 1)
        subjects, predicates, objects = triples.astype(np.int64).T
        groups = np.concatenate(
            (subjects * step_count + 2 * predicates, objects * step_count + 2 * predicates + 1)
        )
        targets = np.concatenate((objects, subjects)).astype(np.int32)
        order = np.lexsort((targets, groups))
        groups, targets = groups[order], targets[order]
        is_new = (np.diff(groups, prepend=-1) != 0) | (np.diff(targets, prepend=-1) != 0)
        groups, targets = groups[is_new], targets[is_new]
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        owners, steps = np.divmod(groups[starts], step_count)
        return cls(
            relations,
            owners.searchsorted(np.arange(len(described) + 1)).astype(np.int32),
            steps.astype(np.int32),
            np.append(starts, len(targets)).astype(np.int32),
            targets,
            described["f0"].copy(),
            described["f1"].copy(),
        )

    def save(self, folder: Path) -> None:
        (folder / "relations.json").write_text(json.dumps(list(self.relations)))
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def open(cls, folder: Path) -> "EdgeIndex":
        # asarray drops the memmap subclass, which makes every slice several times slower.
        arrays = (np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS)
        return cls(json.loads((folder / "relations.json").read_text()), *arrays)

    @cached_property
    def _relation_ids(self) -> dict[str, int]:
        return {relation: index for index, relation in enumerate(self.relations)}

    def step_id(self, step: Step) -> int:
        """-1, which leads nowhere, for a relation that the graph does not use."""
        relation = self._relation_ids.get(step.relation)
        return -1 if relation is None else 2 * relation + step.inverse

    def step(self, step_id: int) -> Step:
        return Step(self.relations[step_id >> 1], bool(step_id & 1))

    def degrees(self) -> Ids:
        return np.diff(self.first_target[self.first_group])

    def degrees_of(self, nodes: Ids) -> Ids:
        starts = self.first_target
        return starts[self.first_group[nodes + 1]] - starts[self.first_group[nodes]]

    def fans(self, node: int) -> dict[int, Ids]:
        """Where each of one node's steps leads."""
        first, last = self.first_group[node : node + 2].tolist()
        bounds = self.first_target[first : last + 1].tolist()
        steps = self.group_step[first:last].tolist()
        return {step: self.targets[bounds[i] : bounds[i + 1]] for i, step in enumerate(steps)}

    def share(self, node: int, step: int) -> float:
        """The part of the node's edges that this step accounts for."""
        first, last = self.first_target[self.first_group[node : node + 2]].tolist()
        return len(self.follow(np.array([node], np.int32), step)) / max(last - first, 1)

    def steps_from(self, nodes: Ids) -> Ids:
        """The steps that at least one of the nodes can take."""
        if len(nodes) == 1:
            return self.group_step[slice(*self.first_group[nodes.item() : nodes.item() + 2])]
        return distinct(self.group_step[ranges(self.first_group, nodes)[0]])

    def pairs(self, nodes: Ids, step: int, cap: int | None = None) -> tuple[Ids, Ids]:
        """The source and target of each edge of that step, at most `cap` a source."""
        sources, targets = self.pairs_by_position(nodes, step, cap)
        return nodes[sources], targets

    def pairs_by_position(self, nodes: Ids, step: int, cap: int | None) -> tuple[Ids, Ids]:
        """The same, with each source as its position in `nodes`, which may hold repeats."""
        groups, owners = ranges(self.first_group, nodes)
        wanted = self.group_step[groups] == step
        positions, group_numbers = ranges(self.first_target, groups[wanted], cap)
        return owners[wanted][group_numbers], self.targets[positions]

    def fan_sizes(self, nodes: Ids, step: int) -> Ids:
        groups, owners = ranges(self.first_group, nodes)
        wanted, sizes = self.group_step[groups] == step, np.zeros(len(nodes), np.int32)
        sizes[owners[wanted]] = self._sizes(groups[wanted])
        return sizes

    def _sizes(self, groups: Ids) -> Ids:
        return self.first_target[groups + 1] - self.first_target[groups]

    def spread(self, nodes: Ids, usable: NDArray[np.bool_], widest: int) -> tuple[Ids, ...]:
        """Source position, step, target and fan size of the edges in fans no wider than that."""
        groups, owners = ranges(self.first_group, nodes)
        wanted = usable[self.group_step[groups]] & (self._sizes(groups) <= widest)
        positions, numbers = ranges(self.first_target, groups[wanted])
        groups, owners = groups[wanted][numbers], owners[wanted][numbers]
        return owners, self.group_step[groups], self.targets[positions], self._sizes(groups)

    def follow(self, nodes: Ids, step: int) -> Ids:
        if len(nodes) != 1:
            return distinct(self.pairs(nodes, step)[1])
        # Most searches start from one node, whose targets are one sorted slice.
        first, last = self.first_group.item(node := nodes.item()), self.first_group.item(node + 1)
        group = bisect_left(self.group_step.data, step, first, last)
        if group == last or self.group_step.item(group) != step:
            return NO_IDS
        return self.targets[self.first_target.item(group) : self.first_target.item(group + 1)]

    def around(self, nodes: Ids, cap: int) -> tuple[Ids, Ids, Ids]:
        """The source, step and target of every edge of the nodes, at most `cap` a step."""
        groups, owners = ranges(self.first_group, nodes)
        positions, numbers = ranges(self.first_target, groups, cap)
        return nodes[owners[numbers]], self.group_step[groups[numbers]], self.targets[positions]

    def closure(self, nodes: Ids, step: int) -> Ids:
        """The nodes and all that repeating the step reaches."""
        reached = frontier = nodes
        while len(frontier):
            frontier = self.follow(frontier, step)
            frontier = frontier[~contained(frontier, reached)]
            reached = np.sort(np.concatenate((reached, frontier)))
        return reached

    @cached_property
    def remembered_closure(self) -> Callable[[int, int], Ids]:
        """`closure` of one node. Questions keep coming back to the same few class trees."""
        return lru_cache(512)(lambda node, step: self.closure(np.array([node], np.int32), step))
