"""The parts of a question that the decoder may point at, so that it never spells a value."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from askgraph.linking.cues import Cues, NameTest, Number, Ordering, find_numbers
from askgraph.linking.mentions import LinkedQuestion, bits
from askgraph.parsers.search.candidate import Anchor
from askgraph.query.units import UNIT_WORDS


class Slot(IntEnum):
    ENTITY = 0
    NUMBER = 1
    PLACE = 2
    """Which places of an ordering are wanted: "the highest", "the second", "the top three"."""
    TEXT = 3
    RELATION = 4
    """The only slot that is filled from the graph, and not from the question."""


@dataclass(frozen=True, eq=False)
class Pointer:
    slot: Slot
    mask: int
    words: str
    value: Anchor | Number | Ordering | NameTest

    @property
    def span(self) -> tuple[int, int]:
        return (self.mask & -self.mask).bit_length() - 1, self.mask.bit_length()

    @property
    def anchor(self) -> Anchor:
        assert isinstance(self.value, Anchor)
        return self.value

    @property
    def unit(self) -> str:
        return " ".join(word for word in self.words.lower().split() if word in UNIT_WORDS)


def pointers_in(question: LinkedQuestion, cues: Cues, anchors: list[Anchor]) -> list[Pointer]:
    def found() -> Iterator[tuple[Slot, int, Anchor | Number | Ordering | NameTest]]:
        yield from ((Slot.ENTITY, anchor.mask, anchor) for anchor in anchors)
        yield from ((Slot.NUMBER, bits(n.start, n.end), n) for n in find_numbers(question))
        yield from ((Slot.PLACE, ordering.mask, ordering) for ordering in cues.orderings)
        if cues.name_test:
            yield Slot.TEXT, cues.name_test.mask, cues.name_test

    def words(mask: int) -> str:
        return " ".join(token.text for at, token in enumerate(question.tokens) if mask >> at & 1)

    return [Pointer(slot, mask, words(mask), value) for slot, mask, value in found()]
