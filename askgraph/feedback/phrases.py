"""Phrases for relations: learning one from a correction."""

from collections.abc import Sequence

from askgraph.feedback.template import Phrase, Slot
from askgraph.graphs.base import View
from askgraph.linking.mentions import LinkedQuestion
from askgraph.query.lexing import Lexed


def taught_phrases(
    question: LinkedQuestion,
    lexed: Lexed,
    view: View,
    slots: Sequence[Slot],
    spans: Sequence[tuple[int, int]],
) -> tuple[Phrase, ...]:
    return ()
