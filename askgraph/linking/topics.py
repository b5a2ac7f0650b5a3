"""Finds where a question names the entities that a benchmark says it is about."""

from collections.abc import Iterable

from pyoxigraph import NamedNode
from rapidfuzz import fuzz

from askgraph.graphs.base import View
from askgraph.graphs.spelling import name_key, name_words, shortened
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.linker import Given
from askgraph.linking.mentions import Range, Token
from askgraph.linking.spans import SpanModel, likely_names
from askgraph.query.model import Term

_LONGEST_SPAN = 14
_LEAST_LIKENESS = 70


def topic_term(name: str, iri: str, view: View) -> Term | None:
    """By its id if the graph has that, and otherwise by its name."""
    if iri and view.node(NamedNode(iri)) is not None:
        return NamedNode(iri)
    matches = view.look_up([name]).get(name, ())
    best = min(matches, key=lambda match: (match.name != name, match.kind), default=None)
    return best.term if best else None


def located(question: str, topics: Iterable[Term], view: View, spans: SpanModel) -> Given:
    """For the linker. A topic whose name is not to be found takes a name that is left over."""
    tokens, free = spans.tokens(question), -1
    given: dict[Range, Term] = {}
    unplaced = []

    def place(term: Term, start: int, end: int) -> None:
        nonlocal free
        free &= ~((1 << end) - (1 << start))
        given[tokens[start].start, tokens[end - 1].end] = term

    def is_free(start: int, end: int) -> bool:
        return all(free >> index & 1 for index in range(start, end))

    for term, caption in view.captions(topics).items():
        fits = [
            (_likeness(tokens[start:end], caption.label), start, end)
            for start in range(len(tokens))
            for end in range(start + 1, min(start + _LONGEST_SPAN, len(tokens)) + 1)
            if tokens[start].word and tokens[end - 1].word and is_free(start, end)
        ]
        likeness, start, end = max(fits, default=(0, 0, 0))
        if likeness >= _LEAST_LIKENESS:
            place(term, start, end)
        else:
            unplaced.append(term)
    names = [name for name in likely_names(tokens) if is_free(*name)]
    for term, name in zip(unplaced, names, strict=False):
        place(term, *name)
    return given


def _likeness(tokens: tuple[Token, ...], label: str) -> float:
    """To the whole name, to a part of it ("china"), or to its initials ("uk")."""
    words = [word for token in tokens for word in name_words(token.text)]
    key, parts = "".join(words), name_words(label)
    whole = max(fuzz.ratio(key, name_key(name)) for name in (label, shortened(label)))
    if not words or words[0] in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS:
        return whole
    initials = "".join(part[0] for part in parts if part not in FUNCTION_WORDS)
    is_part = set(words) <= set(parts) or (len(key) > 1 and initials.startswith(key))
    in_name = sum(token.in_name for token in tokens)
    return max(whole, is_part * (_LEAST_LIKENESS + len(words) + 2 * in_name))
