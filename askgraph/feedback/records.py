"""The values that feedback.db holds."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from askgraph.feedback.template import Template

Verdict = Literal["fixed", "confirmed", "rejected", "unanswerable"]
State = Literal["active", "off", "undone", "pending"]
"""A pending correction awaits the host's approval, and applies only to its visitor till then."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Mark(NamedTuple):
    """A person's word that characters `start` to `end` of the question name this entity."""

    start: int
    end: int
    iri: str


@dataclass(frozen=True)
class Correction:
    """One judgement of one question. All that is learned can be derived from these again."""

    graph: str
    question: str
    verdict: Verdict
    sparql: str = ""
    """The right query or, if the verdict is "rejected", the wrong one."""
    author: str = ""
    answers: tuple[str, ...] | None = None
    """What the query gave when it was taught, if that is known."""
    marks: tuple[Mark, ...] = ()
    confirms: int | None = None
    """The correction whose template gave the answer that this one confirms."""
    template: Template | None = None
    state: State = "active"
    created: str = field(default_factory=now)
    id: int = 0
    """0 until it is saved."""
    visitor: int | None = None
    """Who made it, if that was a visitor of a shared app."""


class Event(NamedTuple):
    """One line of a correction's history."""

    correction: int
    action: str
    """A verdict, "switched off", "restored", "undone", "approved" or "derived again"."""
    author: str
    at: str


@dataclass(frozen=True)
class TemplateEntry:
    """A template, with what the Templates page shows beside it."""

    correction: Correction
    template: Template
    uses: int
    """Logged questions that it answered."""
    confirmations: int
    conflicts: tuple[int, ...]
    """The active corrections with the same wording or question, and another query."""

    @property
    def is_overruled(self) -> bool:
        """Whether a newer correction disagrees, and so wins."""
        return any(other > self.correction.id for other in self.conflicts)
