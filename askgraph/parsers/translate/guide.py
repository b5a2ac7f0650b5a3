"""What the graph allows the decoder to write next, so that a query leads somewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from askgraph.caching import unlocked_property
from askgraph.graphs.edges import NO_IDS, Ids, Kind, contained
from askgraph.parsers.search.candidate import Anchor
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.grammar import (
    BY_DATE,
    BY_NUMBER,
    BY_YEAR,
    END,
    ORDERS,
    Prefix,
    Token,
    symbol_of,
    symbols_after,
)
from askgraph.parsers.translate.pointers import Pointer, Slot
from askgraph.parsers.translate.relations import StepTable
from askgraph.query.model import Follow, Step, leads_to_statement

_MOST_OPERATIONS = 6
_LARGEST_SET = 150_000


class Allowed(NamedTuple):
    keywords: list[str]
    pointers: list[Pointer]
    steps: Ids
    """Numbers in the step table."""


class Things:
    """What the finished clauses lead to."""

    def __init__(self, ground: Ground, ids: Ids) -> None:
        self.ground, self.ids = ground, ids
        self.kind = Kind(ground.edges.kinds[ids[0]]) if len(ids) else None
        self._steps: dict[tuple[Kind, ...], Ids] = {}

    def steps(self, *kinds: Kind) -> Ids:
        if kinds not in self._steps:
            self._steps[kinds] = self.ground.steps_from(self.ids, kinds)
        return self._steps[kinds]

    @unlocked_property
    def ties(self) -> dict[int, Ids]:
        """The steps from the things to each anchor, by the anchor's id."""
        return {id(anchor): steps ^ 1 for anchor, steps in self.ground.steps_reaching(self.ids)}

    @unlocked_property
    def classes(self) -> set[int]:
        """The ids of the anchors that are a class of some of the things."""
        ground = self.ground
        types = ground.edges.follow(self.ids, ground.walker.instance_of)
        classes = filter(ground.is_class, ground.anchors) if len(types) else ()
        return {id(anchor) for anchor in classes if ground.includes_any(anchor, types)}

    @unlocked_property
    def linked(self) -> set[int]:
        """The things that the question names."""
        return set(self.ground.nodes[contained(self.ground.nodes, self.ids)].tolist())


@dataclass(frozen=True)
class Guide:
    """A prefix, and where it has got to in the graph."""

    ground: Ground
    table: StepTable
    pointers: Mapping[Slot, list[Pointer]]
    prefix: Prefix
    things: Things
    used: tuple[Pointer, ...] = ()
    peak: int = 0
    """The most things that it held at any point."""

    @classmethod
    def start(cls, ground: Ground, table: StepTable, pointers: list[Pointer]) -> "Guide":
        by_slot = {slot: [pointer for pointer in pointers if pointer.slot == slot] for slot in Slot}
        return cls(ground, table, by_slot, Prefix(), Things(ground, NO_IDS))

    def then(self, token: Token) -> "Guide | None":
        """None if the token finishes a clause that leaves nothing, or that repeats another."""
        ground, prefix, things = self.ground, self.prefix.then(token), self.things
        query, before = prefix.query, self.prefix.query
        if query and not before:
            things = Things(ground, ground.walker.nodes(query.start))
        elif query and before and query.operations != before.operations:
            *earlier, last = query.operations
            if not self._is_description(last):
                things = Things(ground, ground.walker.apply(things.ids, last))
            is_repeated = last in earlier and not isinstance(last, Follow)
            if is_repeated or not (len(things.ids) or prefix.head == "ask"):
                return None
        used = (*self.used, token) if isinstance(token, Pointer) else self.used
        peak = max(self.peak, len(things.ids))
        return Guide(ground, self.table, self.pointers, prefix, things, used, peak)

    def refreshed(self) -> "Guide":
        """After more of an endpoint's edges have been fetched."""
        query = self.prefix.query
        if query is None or any(map(self._is_description, query.operations)):
            return self
        things = Things(self.ground, self.ground.walker.evaluate(query))
        return Guide(
            self.ground, self.table, self.pointers, self.prefix, things, self.used, self.peak
        )

    def _is_description(self, operation: object) -> bool:
        """Descriptions are not in the edge index, so the entity stands in for its own."""
        return operation == Follow(self.table.step(self.table.description))

    @unlocked_property
    def allowed(self) -> Allowed:
        prefix, expected = self.prefix, self.prefix.expected()
        if prefix.query is None:
            starts = (
                [p for p in self.pointers[Slot.ENTITY] if not p.anchor.is_implied]
                if prefix.head
                else []
            )
            return Allowed([s for s in expected if isinstance(s, str)], starts, NO_IDS)
        if self._must_end():
            return Allowed([END] * (END in expected and self._may_end()), [], NO_IDS)
        pointers = [
            pointer
            for slot in expected
            if isinstance(slot, Slot) and slot != Slot.RELATION
            for pointer in self._pointers(prefix.pending, slot)
        ]
        keywords = [s for s in expected if isinstance(s, str) and self._may_write(s)]
        steps = self._steps(prefix.pending) if Slot.RELATION in expected else NO_IDS
        numbers = self.table.numbers(self.ground.edges, steps)
        if self._may_describe():
            numbers = np.append(numbers, np.int32(self.table.description))
        return Allowed(keywords, pointers, numbers)

    def _must_end(self) -> bool:
        operations = self.prefix.query.operations if self.prefix.query else ()
        return (
            len(operations) == _MOST_OPERATIONS
            or not 0 < len(self.things.ids) <= _LARGEST_SET
            or any(map(self._is_description, operations))
        )

    def _may_end(self) -> bool:
        """A statement is no answer."""
        operations = self.prefix.query.operations if self.prefix.query else ()
        steps = [operation.step for operation in operations if isinstance(operation, Follow)]
        return not (steps and leads_to_statement(steps[-1]))

    def _may_describe(self) -> bool:
        query = self.prefix.query
        if not query or query.operations or self.prefix.pending or query.head != "list":
            return False
        return bool(self.ground.view.captions(query.start[:1])[query.start[0]].description)

    def _may_write(self, keyword: str) -> bool:
        """Whether the next slot of a clause that goes on with the keyword can be filled."""
        pending = (*self.prefix.pending, keyword)
        if keyword == END:
            return self._may_end()
        if keyword == "instances":
            return len(self.used) == 1 and self._is_bare and self.ground.is_class(self._topic)
        if keyword == "itself":
            return self.things.kind == _measured(pending[0])
        if keyword == "column":
            return not self._is_bare and self._may_end()
        if pending[0] == "column" and not self.ground.cues.count:
            return False  # Only a tally would follow with a keyword, and no count was asked for.
        if keyword == "via":
            return self.things.kind == Kind.ENTITY and bool(self._free)
        if keyword in BY_NUMBER or keyword in BY_YEAR:
            has_bound = self._pointers((), Slot.NUMBER) or self.ground.cues.comparisons
            return bool(has_bound and len(self._steps(pending)))
        slot = symbols_after(tuple(map(symbol_of, pending)))[0]
        if slot == Slot.RELATION:
            return bool(len(self._steps(pending)))
        return not isinstance(slot, Slot) or bool(self._pointers(pending, slot))

    @property
    def _is_bare(self) -> bool:
        return not (self.prefix.query and self.prefix.query.operations)

    @property
    def _topic(self) -> Anchor:
        return self.used[0].anchor

    @unlocked_property
    def _free(self) -> list[Pointer]:
        taken = 0
        for pointer in self.used:
            taken |= pointer.mask
        return [pointer for pointer in self.pointers[Slot.ENTITY] if not pointer.mask & taken]

    def _pointers(self, pending: tuple[Token, ...], slot: Slot) -> list[Pointer]:
        if slot != Slot.ENTITY:
            # A decade is both ends of a range, so a number may serve twice.
            return [p for p in self.pointers[slot] if slot == Slot.NUMBER or p not in self.used]
        ground, things, lead, last = self.ground, self.things, pending[0], pending[-1]
        is_test = self.prefix.head == "ask"
        if self._is_bare and not is_test and lead not in (*BY_NUMBER, *BY_YEAR):
            return []
        # "Wrote and directed X" and "the co-stars of X" both use the topic again.
        with_topic = self._free if self._is_bare else [self.used[0], *self._free]
        if lead in ("isa", "isnt") or last == "tally-of":
            if is_test or last == "tally-of":
                return [pointer for pointer in self._free if ground.is_class(pointer.anchor)]
            return [pointer for pointer in self._free if id(pointer.value) in things.classes]
        if lead in ("among", "except"):
            if is_test and lead == "among":
                return self._free
            named = with_topic if things.linked else ()
            return [p for p in named if things.linked.intersection(p.anchor.nodes.tolist())]
        if lead in ("has", "lacks"):
            return self._free if is_test else [p for p in with_topic if id(p.value) in things.ties]
        assert isinstance(last, Step)
        if lead == "via":
            ties = self._beyond(last).ties
            return [pointer for pointer in self._free if id(pointer.anchor) in ties]
        step = ground.edges.step_id(last)
        return [pointer for pointer in self._free if step in ground.own_steps(pointer.anchor)]

    def _beyond(self, step: Step) -> Things:
        return Things(self.ground, self.ground.walker.apply(self.things.ids, Follow(step)))

    def _steps(self, pending: tuple[Token, ...]) -> Ids:
        things = self.things
        match pending:
            case ("has" | "lacks", Pointer() as other):
                if self.prefix.head == "ask":
                    return np.union1d(things.steps(), self.ground.own_steps(other.anchor) ^ 1)
                return things.ties[id(other.anchor)]
            case ("via", Step() as near, Pointer() as other):
                return self._beyond(near).ties.get(id(other.anchor), NO_IDS)
            case ("via",) | (*_, "tally") | (*_, "tally-of", _):
                return things.steps(Kind.ENTITY)
            case (str(lead), *_) if lead != "column":
                return things.steps(_measured(lead))
        # Going on from a number or a date would join things by coincidence.
        is_measure = things.kind in (Kind.NUMBER, Kind.DATE) and not self._is_bare
        return NO_IDS if is_measure else things.steps()


def _measured(keyword: Token) -> Kind:
    assert keyword in (*BY_NUMBER, *BY_YEAR, *ORDERS)
    return Kind.DATE if keyword in (*BY_YEAR, *BY_DATE) else Kind.NUMBER
