"""What one correction teaches: a question and a query with typed slots, names, and phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from askgraph.feedback.keys import wording_words
from askgraph.query.lexing import query_key

SlotKind = Literal["entity", "number", "ordinal", "year", "decade", "date", "text"]


class Slot(NamedTuple):
    """Characters `start` to `end` of the taught question, which other values may replace."""

    kind: SlotKind
    start: int
    end: int
    value: str
    """What it held when taught: an IRI, a number, an ISO date or a string."""
    steps: Sequence[str] = ()
    """The query's relations that the taught entity has, with ^ before an incoming one."""
    classes: Sequence[str] = ()
    """The classes of the taught entity."""


class Hole(NamedTuple):
    """Characters `start` to `end` of the taught query: a term that a slot's value replaces."""

    start: int
    end: int
    slot: int


class Name(NamedTuple):
    """A new name for an entity."""

    text: str
    iri: str


class Phrase(NamedTuple):
    """New words for a relation, or for a chain of them."""

    text: str
    relations: Sequence[str]


@dataclass(frozen=True)
class Template:
    question: str
    sparql: str
    slots: tuple[Slot, ...] = ()
    """In the order of the question."""
    holes: tuple[Hole, ...] = ()
    """In the order of the query."""
    names: tuple[Name, ...] = ()
    phrases: tuple[Phrase, ...] = ()

    @property
    def placeholders(self) -> list[str]:
        """A name for each slot, numbered where several are of one kind."""
        kinds = [slot.kind for slot in self.slots]
        return [
            f"{{{kind}{kinds[: index + 1].count(kind) if kinds.count(kind) > 1 else ''}}}"
            for index, kind in enumerate(kinds)
        ]

    @property
    def wording(self) -> str:
        """The question with its slots shown.

        >>> Template("Where is Lima?", "", (Slot("entity", 9, 13, "urn:lima"),)).wording
        'Where is {entity}?'
        """
        return self.question_with(self.placeholders)

    @property
    def pattern(self) -> str:
        """The query with its slots shown. It is for reading, and is not valid SPARQL."""
        placeholders = self.placeholders
        return self.sparql_with([placeholders[hole.slot] for hole in self.holes])

    @property
    def wording_key(self) -> str:
        """Equal for templates that are worded alike."""
        words, start = [], 0
        for slot in self.slots:
            words += [*wording_words(self.question[start : slot.start]), f"{{{slot.kind}}}"]
            start = slot.end
        return " ".join(words + wording_words(self.question[start:]))

    @property
    def query_key(self) -> str:
        """Equal for templates whose queries differ only in what fills their slots."""
        return query_key(self.sparql_with([f" _:slot{hole.slot} " for hole in self.holes]))

    def question_with(self, texts: Sequence[str]) -> str:
        """The question with one text for each slot."""
        return _spliced(self.question, self.slots, texts)

    def sparql_with(self, terms: Sequence[str]) -> str:
        """The query with one spelled term for each hole."""
        return _spliced(self.sparql, self.holes, terms)


def _spliced(text: str, places: Sequence[Slot | Hole], replacements: Sequence[str]) -> str:
    for place, replacement in zip(reversed(places), reversed(replacements), strict=True):
        text = text[: place.start] + replacement + text[place.end :]
    return text
