"""A template with its slots filled from a question."""

from collections.abc import Sequence
from typing import NamedTuple

from askgraph.feedback.records import Correction
from askgraph.parsers.templates.fillers import Filler


class Match(NamedTuple):
    correction: Correction
    fillers: Sequence[Filler]
    confidence: float
    is_decisive: bool
    """Whether it wins whatever the other parsers propose."""
    is_paraphrase: bool = False
    shared: frozenset[str] = frozenset()
    """The stems of the content words that the question has in common with the template."""
    unexplained: tuple[str, ...] = ()
    overrules: tuple[int, ...] = ()
    counts: bool = False
    """Whether the question asks how many there are of what the template lists."""
