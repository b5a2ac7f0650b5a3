"""Turns a question and its query into a template: a slot wherever the two share a value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pyoxigraph import NamedNode

from askgraph.feedback.chains import as_chain
from askgraph.feedback.naming import Named, named_entities
from askgraph.feedback.phrases import taught_phrases
from askgraph.feedback.profiles import Profiles, from_step
from askgraph.feedback.records import Mark
from askgraph.feedback.template import Hole, Name, Slot, SlotKind, Template
from askgraph.feedback.values import Found, date_in, find_values, number_in, text_in
from askgraph.graphs.base import View
from askgraph.graphs.spelling import name_words
from askgraph.linking.mentions import LinkedQuestion
from askgraph.query.lexing import Lexed, Lexeme, lex_query

MOST_SLOTS = 8
# How far a query's number may be from the question's: "in 1990" may end before 1991.
_OFFSETS = {"year": (-1, 0, 1), "decade": (-1, 0, 9, 10)}


class _Shared(NamedTuple):
    found: Found
    lexemes: Sequence[Lexeme]


def derive(question: LinkedQuestion, sparql: str, view: View, marks: Sequence[Mark]) -> Template:
    """`sparql` has passed `check_query`."""
    lexed = lex_query(sparql)
    values = list(_shared_values(question, lexed))
    entities = named_entities(question, lexed, view, marks, [value.found for value in values])
    shared = _disjoint([*(_shared_entity(named, lexed) for named in entities), *values])
    profiles = Profiles(view, [NamedNode(named.iri) for named in entities])
    relations = list(dict.fromkeys(iri for _, iri in lexed.iris()))
    # A chain shows what its entity needs, even where the taught entity lacks it.
    first_steps = tuple(map(from_step, chain.steps()))[:1] if (chain := as_chain(lexed)) else ()
    slots, holes = [], dict[int, Hole]()
    for number, (found, lexemes) in enumerate(shared):
        slot = Slot(found.kind, *question.offsets(found.start, found.end), found.value)
        if found.kind == "entity":
            entity = NamedNode(found.value)
            steps = first_steps or profiles.steps(entity, relations)
            slot = slot._replace(steps=steps, classes=profiles.classes(entity))
        slots.append(slot)
        # A value that the question repeats has its holes at the first mention only.
        for lexeme in lexemes:
            holes.setdefault(lexeme.start, Hole(lexeme.start, lexeme.end, number))
    names = (Name(question.span_text(e.start, e.end), e.iri) for e in entities if e.is_new)
    template = Template(question.text, sparql, tuple(slots), tuple(sorted(holes.values())))
    return replace(template, names=tuple(names), phrases=taught_phrases(template, view.graph))


def _shared_entity(named: Named, lexed: Lexed) -> _Shared:
    lexemes = [lexeme for lexeme, iri in lexed.iris() if iri == named.iri]
    return _Shared(Found("entity", named.start, named.end, named.iri), lexemes)


def _disjoint(candidates: Sequence[_Shared]) -> list[_Shared]:
    """Earlier candidates keep their tokens: the 13 of "Apollo 13" is no number."""
    kept: list[_Shared] = []
    for candidate in candidates:
        _, start, end, _ = candidate.found
        if all(end <= other.found.start or other.found.end <= start for other in kept):
            kept.append(candidate)
    return sorted(kept[:MOST_SLOTS], key=lambda shared: shared.found.start)


def _shared_values(question: LinkedQuestion, lexed: Lexed) -> Iterator[_Shared]:
    found = find_values(question)
    said = {Decimal(value.value) for value in found if value.kind != "date"}
    for value in found:
        kind = _kind(value, lexed)
        lexemes = [
            lexeme
            for before, lexeme in zip(lexed.body, lexed.body[1:], strict=False)
            if _stands_for(lexeme, before.keyword, value._replace(kind=kind), said)
        ]
        if lexemes:
            yield _Shared(value._replace(kind=kind), lexemes)
    yield from _shared_texts(question, lexed)


def _kind(value: Found, lexed: Lexed) -> SlotKind:
    if value.kind != "number" or not (value.value.isdecimal() and len(value.value) in (3, 4)):
        return value.kind
    is_dated = any(
        x.keyword == "YEAR" or date_in(x) or x.text.rstrip(">").endswith("gYear")
        for x in lexed.body
    )
    return "year" if is_dated and int(value.value) <= 2200 else "number"


def _stands_for(lexeme: Lexeme, after: str, value: Found, said: set[Decimal]) -> bool:
    day, number = date_in(lexeme), number_in(lexeme)
    if value.kind == "date":
        return day == value.value
    own = Decimal(value.value)
    if value.kind == "ordinal":
        return number == own - (after == "OFFSET") and after != "LIMIT" and own > 1
    if value.kind == "number":
        return number == own and not (after == "LIMIT" and own == 1)
    number = Decimal(day[:4]) if day else number
    if number is None or after in ("LIMIT", "OFFSET"):
        return False
    return number == own or (number not in said and number - own in _OFFSETS[value.kind])


def _shared_texts(question: LinkedQuestion, lexed: Lexed) -> Iterator[_Shared]:
    strings: dict[str, list[Lexeme]] = {}
    for index, lexeme in enumerate(lexed.body):
        if lexeme.kind == "string" and not _is_setting(lexed, index):
            strings.setdefault("".join(name_words(text_in(lexeme))), []).append(lexeme)
    words = question.words
    for key, lexemes in strings.items():
        spans = [
            (start, end)
            for start, first in enumerate(words)
            if first and key.startswith(first)
            for end in range(start + 1, len(words) + 1)
            if words[end - 1] and "".join(words[start:end]) == key
        ]
        if spans:  # The last, because the "a" of "a name that starts with A" is not meant.
            yield _Shared(Found("text", *spans[-1], question.span_text(*spans[-1])), lexemes)


def _is_setting(lexed: Lexed, index: int) -> bool:
    """Whether the string is a language tag or a regular expression's flags."""
    before = [lexeme.keyword or lexeme.kind for lexeme in lexed.body[max(index - 6, 0) : index]]
    return "LANG" in before or before[-2:] == ["string", ","]
