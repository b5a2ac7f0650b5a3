"""The values that fill slots: finding them in a question, and writing them into a query."""

import re
from calendar import month_name
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pyoxigraph import Literal

from askgraph.feedback.template import Slot, SlotKind
from askgraph.linking.cues import find_numbers, ordinal
from askgraph.linking.mentions import LinkedQuestion
from askgraph.query.lexing import Lexeme
from askgraph.query.units import UNIT_WORDS

_MONTHS = [name[:3].lower() for name in month_name[1:]]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(rf"\b{form}\b", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_DAY}(?: of)? {_MONTH},? (?P<year>\d{{4}})",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    )
]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMERAL = re.compile(r"\d{1,30}(\.\d+)?([eE][+-]?\d\d?)?")
_REGEX_ENDS = re.compile(r"((?:\^|\.\*|\\\\b)*)(.*?)((?:\$|\.\*|\\\\b)*)", re.DOTALL)
_REGEX_SIGN = re.compile(r"[\\.?*+^$|()\[\]{}]")


class Found(NamedTuple):
    """Tokens `start` to `end` of a question hold this value."""

    kind: SlotKind
    start: int
    end: int
    value: str


def find_values(question: LinkedQuestion) -> list[Found]:
    """The dates, numbers, decades and ordinals. A year is found as a number."""
    if not any(question.words):
        return []
    found = list(_dates(question))
    in_date = {index for value in found for index in range(value.start, value.end)}
    found += [value for value in _amounts(question) if value.start not in in_date]
    return sorted(found, key=lambda value: value.start)


def _dates(question: LinkedQuestion) -> Iterator[Found]:
    for pattern in _DATES:
        for match in pattern.finditer(question.text):
            month = match["month"].lower()
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            with suppress(ValueError):  # 31 February is no date.
                day = date(int(match["year"]), number, int(match["day"]))
                yield Found("date", *token_range(question, *match.span()), day.isoformat())


def _amounts(question: LinkedQuestion) -> Iterator[Found]:
    words = question.words
    for value, start, end, is_year, last_year in find_numbers(question):
        # A unit stays part of the wording: 5 km is not 5 m.
        end = next((i for i in range(start + 1, end) if words[i] in UNIT_WORDS), end)
        if is_year and words[start].endswith("0s"):
            yield Found("decade", start, end, _plain(value))
        elif last_year == int(value) and words[start:end] != ("one",):
            yield Found("number", start, end, _plain(value))
    for index, word in enumerate(words):
        if place := ordinal(word):
            yield Found("ordinal", index, index + 1, str(place))


def token_range(question: LinkedQuestion, start: int, end: int) -> tuple[int, int]:
    """The tokens that these characters touch; (0, 0) if there are none."""
    inside = [
        i for i, token in enumerate(question.tokens) if token.start < end and token.end > start
    ]
    return (inside[0], inside[-1] + 1) if inside else (0, 0)


def _plain(number: float | Decimal) -> str:
    return format(Decimal(f"{number:.15g}").normalize(), "f")


def content(literal: str) -> str:
    """A number as it is written, or a string without its quotes."""
    quotes = 3 if literal[:3] in ('"""', "'''") else literal[0] in "\"'"
    return literal[quotes : len(literal) - quotes]


def number_in(lexeme: Lexeme) -> Decimal | None:
    text = content(lexeme.text).removeprefix("+")
    is_number = lexeme.kind in ("number", "string") and _NUMERAL.fullmatch(text)
    return Decimal(text) if is_number else None


def date_in(lexeme: Lexeme) -> str | None:
    match = _ISO_DATE.match(content(lexeme.text)) if lexeme.kind == "string" else None
    return match[0] if match else None


def text_in(lexeme: Lexeme) -> str:
    r"""What a string says, without escapes or a regular expression's anchors.

    >>> text_in(Lexeme("string", r'"^O\'Brien"', 0))
    "O'Brien"
    """
    return re.sub(r"\\+(\W)", r"\1", _around(lexeme.text)[1])


def _around(literal: str) -> tuple[str, str, str]:
    match = _REGEX_ENDS.fullmatch(content(literal))
    assert match
    return match[1], match[2], match[3]


def spell(slot: Slot, taught: str, value: str, is_regex: bool = False) -> str:
    """The literal that is to `value` as `taught`, in the query, was to the slot's own value.

    >>> spell(Slot("year", 0, 4, "1990"), '"1991-01-01"', "2005")
    '"2006-01-01"'
    >>> spell(Slot("text", 0, 1, "A"), '"^a"', "C++", is_regex=True)
    '"^c\\\\\\\\+\\\\\\\\+"'
    """
    text = content(taught)
    if slot.kind == "text":
        return _spell_text(slot.value, taught, value, is_regex)
    if slot.kind == "date":
        return taught.replace(slot.value, value, 1)
    if _ISO_DATE.match(text):
        year = int(text[:4]) - int(slot.value) + int(value)
        return taught.replace(text[:4], f"{year:04}", 1)
    number = Decimal(text) - Decimal(slot.value) + Decimal(value)
    return taught.replace(text.removeprefix("+"), format(number.normalize(), "f"), 1)


def _spell_text(own: str, taught: str, value: str, is_regex: bool) -> str:
    before, text, after = _around(taught)
    if text.islower() and (not own.islower() or not value.islower()):
        value = value.lower()
    elif text.isupper() and (not own.isupper() or len(own) == 1):
        value = value.upper()
    elif text.istitle() and value.islower():
        value = value.title()
    value = _REGEX_SIGN.sub(r"\\\g<0>", value) if is_regex else value
    return f'"{before}{str(Literal(value))[1:-1]}{after}"'
