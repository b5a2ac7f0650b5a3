"""The words that ask for an operation: counting, ordering, comparing, negating.

Cues only decide which readings the search tries. The ranker decides whether "Last" in
"The Last Samurai" is one. Each cue has a mask with one bit for each of its tokens.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from askgraph.linking.english import AUXILIARIES, FUNCTION_WORDS, word_set
from askgraph.linking.grading import GRADES, Grade
from askgraph.linking.mentions import LinkedQuestion, bits
from askgraph.query.model import Operator
from askgraph.query.units import UNIT_WORDS

LIGHT_WORDS = word_set(
    """name names named called list give show tell find know get kind kinds type types sort
    famous known main current currently now today still ever world one ones someone something
    thing things exactly really actually true total different example use used uses have
    located situated person people out want like need let down present"""
)
_POLITE = re.compile(
    r"(?:please )?(?:(?:can|could|would|will) (?:you|u) |do (?:you|u) know |may i )"
)
_SMALL_NUMBERS = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
]
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_NUMERAL = re.compile(r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,18}(?:\.\d+)?)(k|bn|s)?")
_BOUNDS: dict[str, Operator] = {
    **dict.fromkeys(("over", "above", "after", "exceeding", "exceeds", "beyond"), ">"),
    **dict.fromkeys(("under", "below", "before", "prior to"), "<"),
    **dict.fromkeys(("at least", "since", "no less than", "no fewer than"), ">="),
    **dict.fromkeys(("at most", "until", "up to", "no more than"), "<="),
    **dict.fromkeys(("equal to", "equals", "equal", "exactly"), "="),
}


class Asks(IntEnum):
    OTHER = 0
    WHO = 1
    WHERE = 2
    WHEN = 3
    AMOUNT = 4
    WHETHER = 5
    WHAT = 6
    KEYWORDS = 7


class Number(NamedTuple):
    value: float
    start: int
    end: int
    is_year: bool
    last_year: int
    """Of a decade or a century; else the year itself."""


class Ordering(NamedTuple):
    mask: int
    grade: Grade
    offset: int
    limit: int


class Comparison(NamedTuple):
    """Without `bounds`, the comparison is with an entity that is named after `end`."""

    mask: int
    end: int
    for_numbers: Operator | None
    for_dates: Operator | None
    bounds: tuple[float, ...]


class NameTest(NamedTuple):
    mask: int
    text: str
    at_start: bool


@dataclass(frozen=True)
class Cues:
    asks: Asks
    focus: int | None
    """The token that says what sort of thing is wanted: "Which *river*...?"."""
    count: int
    negations: tuple[int, ...]
    exceptions: int
    """The negations that exclude a thing itself ("other than"), never what is tied to it."""
    either: int
    orderings: tuple[Ordering, ...]
    comparisons: tuple[Comparison, ...]
    name_test: NameTest | None
    columns: int
    per: int
    numbers: int
    wants_year: bool

    @property
    def constraining(self) -> int:
        """The tokens that change the answer, and so may never be passed over in silence."""
        mask = self.count | self.either | self.numbers | self.per | self.columns
        mask |= self.name_test.mask if self.name_test else 0
        for cue in self.orderings + self.comparisons:
            mask |= cue.mask
        for negation in self.negations:
            mask |= negation
        return mask


class _Phrases:
    """Regular expressions over the question's words, answered in token positions."""

    def __init__(self, words: Sequence[str]) -> None:
        self.text = " ".join(word or "." for word in words) + " "

    def ranges(self, pattern: str) -> Iterator[tuple[int, int]]:
        for match in re.finditer(rf"(?<!\S)(?:{pattern})(?= )", self.text):
            yield (self.text.count(" ", 0, match.start()), self.text.count(" ", 0, match.end()) + 1)

    def masks(self, pattern: str) -> list[int]:
        return [bits(*span) for span in self.ranges(pattern)]

    def first(self, pattern: str) -> int:
        return next(iter(self.masks(pattern)), 0)


def find_cues(question: LinkedQuestion) -> Cues:
    words, phrases = question.words, _Phrases(question.words)
    numbers = list(find_numbers(question))
    comparisons = tuple(_comparisons(words, phrases, numbers))
    compared = 0
    bare_numbers = {bits(number.start, number.end) for number in numbers}
    for comparison in comparisons:
        # A bare number may be a value to test, or the 5 of "top 5".
        compared |= 0 if comparison.mask in bare_numbers else comparison.mask
    negations = phrases.masks(
        "not|nt|never|no|non|neither|without|except(?: for)?|excluding|besides|other than"
        "|(?:apart|aside) from|dont|doesnt|didnt|isnt|arent|wasnt|werent|hasnt|havent"
    )
    return Cues(
        asks=_asks(phrases),
        focus=_focus(question),
        count=phrases.first("how many|how often|(?:total )?number of|^count|count (?:of|the|all)"),
        negations=tuple(mask for mask in negations if not mask & compared),
        wants_year=bool(phrases.first("(?:what|which) years?|^years?|the year (?:of|when|that)")),
        exceptions=sum(phrases.masks("except(?: for)?|besides|other than|(?:apart|aside) from")),
        either=phrases.first("or|nor|vs|versus"),
        orderings=tuple(o for o in _orderings(words, numbers) if not o.mask & compared),
        comparisons=comparisons,
        name_test=_name_test(question, phrases),
        columns=phrases.first(
            "(?:and|(?:along |together )?with) (?:their|its)|(?:along|together) with(?= the )"
        ),
        per=phrases.first("per(?! capita)|(?:for|by|in|of|does|did|has) (?:each|every)|grouped by"),
        numbers=sum(bits(n.start, n.end) for n in numbers if words[n.start][0].isdigit()),
    )


def _asks(phrases: _Phrases) -> Asks:
    text = _POLITE.sub("", phrases.text.lstrip(". "), count=1)
    if text.partition(" ")[0] in AUXILIARIES or re.match(
        "tell me (if|whether)|whether|if |true or false", text
    ):
        return Asks.WHETHER
    for asks, pattern in (
        (Asks.AMOUNT, "how (?:many|much|long|tall|high|big|large|deep|wide|heavy|far|old)"),
        (Asks.WHEN, "^whens?|(?:what|which) (?:year|date|day|month)s?"),
        (Asks.WHERE, "^wheres?"),
        (Asks.WHO, "^who[ms]?"),
        (Asks.WHAT, "whats?|which"),
        (Asks.WHEN, "when"),
        (Asks.WHERE, "where"),
        (Asks.OTHER, "who|whose|whom|how|why|list|name|give|show|tell|find"),
    ):
        if phrases.first(pattern):
            return asks
    return Asks.KEYWORDS


def _focus(question: LinkedQuestion) -> int | None:
    words = question.words
    start = next((i for i, word in enumerate(words) if word in ("what", "which", "many")), 0)
    for index, token in enumerate(question.tokens[start:], start):
        is_content = token.word not in FUNCTION_WORDS and token.word not in LIGHT_WORDS
        if token.word and is_content and token.in_name < 0.5 and token.word not in GRADES:
            return index
    return None


def find_numbers(question: LinkedQuestion) -> Iterator[Number]:
    words = (*question.words, "", "")
    for index, token in enumerate(question.tokens):
        word, end, suffix = token.word, index + 1, None
        if words[end] == "century" and (century := ordinal(word)):
            yield Number(century * 100 - 99, index, end + 1, True, century * 100)
            continue
        if numeral := _NUMERAL.fullmatch(token.text.lower()):
            value, suffix = float(numeral[1].replace(",", "")), numeral[2]
        elif word in _SMALL_NUMBERS or (word == "a" and words[end] in _SCALES):
            value = _SMALL_NUMBERS.index(word) + 1 if word != "a" else 1
        else:
            continue
        value *= _SCALES.get(suffix or "", 1)
        while words[end] in _SCALES:
            value *= _SCALES[words[end]]
            end += 1
        is_year = end == index + 1 and 100 <= value <= 2200 and token.text.rstrip("s").isdigit()
        while words[end] in UNIT_WORDS:
            end, is_year = end + 1, False
        yield Number(value, index, end, is_year, int(value) + (9 if suffix == "s" else 0))


def ordinal(word: str) -> int | None:
    if word in _ORDINALS:
        return _ORDINALS.index(word) + 1
    match = re.fullmatch(r"([1-9]\d{0,2})(?:st|nd|rd|th)", word)
    return int(match[1]) if match else None


def _orderings(words: Sequence[str], numbers: Sequence[Number]) -> Iterator[Ordering]:
    taken = sum(bits(n.start, n.end) for n in numbers if n.is_year)
    for index in reversed(range(len(words))):
        word, place = words[index], ordinal(words[index])
        grade = GRADES.get("first" if place else word)
        if grade is None or taken >> index & 1:
            continue
        if grade.is_comparative and ("than" in words[index:] or "or" not in words):
            continue
        start, end, offset, limit = index, index + 1, (place or 1) - 1, 1
        following = GRADES.get(words[end]) if end < len(words) else None
        if word in ("most", "least", "more", "less") and following and following.is_positive:
            grade, end = (following if word in ("most", "more") else following.reversed(), end + 1)
        elif grade.is_positive:
            continue
        if start and (rank := ordinal(words[start - 1])):
            start, offset = start - 1, rank - 1
        mask = bits(start, end)
        for number in numbers:
            is_near = number.end in (start, start - 1, start - 2) or number.start == end
            if is_near and not number.is_year and 1 < number.value <= 1000:
                mask, limit = mask | bits(number.start, number.end), int(number.value)
        mask |= sum(1 << i for i in range(max(start - 4, 0), start) if words[i] == "top")
        taken |= mask
        yield Ordering(mask, grade, offset, limit)


def _comparisons(
    words: Sequence[str], phrases: _Phrases, numbers: Sequence[Number]
) -> Iterator[Comparison]:
    def number_at(position: int) -> Number | None:
        position += position < len(words) and words[position] == "the"
        position += position < len(words) and words[position] == "year"
        return next((number for number in numbers if number.start == position), None)

    signs: list[tuple[int, int, Operator | None, Operator | None]] = []
    for start, end in phrases.ranges("|".join(_BOUNDS)):
        operator = _BOUNDS[" ".join(words[start:end])]
        if number_at(end) or words[start] in ("before", "after"):
            signs.append((bits(start, end), end, operator, operator))
    for than, end in phrases.ranges("than"):
        before = range(than - 1, max(than - 6, -1), -1)
        at = next(
            (i for i in before if words[i] in GRADES and GRADES[words[i]].is_comparative), None
        )
        if at is not None and not any(mask >> than & 1 for mask, *_ in signs):
            grade, mask = GRADES[words[at]], 1 << at | 1 << than
            if (following := GRADES.get(words[at + 1])) and following.is_positive:
                grade = following if words[at] == "more" else following.reversed()
            for_numbers, for_dates = (_operator(way) for way in (grade.numbers, grade.dates))
            signs.append((mask, end, for_numbers, for_dates))
    used = set()
    for mask, end, for_numbers, for_dates in signs:
        if number := number_at(end):
            used.add(number)
            bound = (
                number.last_year if number.is_year and for_dates in (">", "<=") else number.value
            )
            mask |= bits(number.start, number.end)
            yield Comparison(
                mask, end, for_numbers, for_dates if number.is_year else None, (bound,)
            )
        else:
            yield Comparison(mask, end, for_numbers, for_dates, ())
    for start, end in phrases.ranges("between|from"):
        if (low := number_at(end)) and (high := number_at(low.end + 1)):
            used |= {low, high}
            for_dates = "=" if high.is_year else None
            yield Comparison(bits(start, high.end), end, "=", for_dates, (low.value, high.value))
    for number in numbers:
        if number not in used and words[number.start][0].isdigit() | number.is_year:
            is_period = number.is_year and number.last_year != number.value
            bounds = (number.value, number.last_year) if is_period else (number.value,)
            mask = bits(number.start, number.end)
            yield Comparison(mask, number.end, "=", "=" if number.is_year else None, bounds)
    for start, end in phrases.ranges("during"):
        if not number_at(end):
            yield Comparison(bits(start, end), end, None, "=", ())
    for start, end in phrases.ranges(r"when(?= (?!did|was|is|were|does)\w+ \w)"):
        if start > 2:  # "Who became king when X died?"
            is_sequel = any(word in ("became", "took", "succeeded") for word in words[:start])
            yield Comparison(bits(start, end), end, None, ">" if is_sequel else "=", ())


def _operator(descending: bool | None) -> Operator | None:
    return None if descending is None else ">" if descending else "<"


def _name_test(question: LinkedQuestion, phrases: _Phrases) -> NameTest | None:
    starts = r"(?:start|begin)\w* with(?: the| an?(?= \w))?(?: letter| word)?"
    holds = (
        r"(?:contain\w*|has|have|having|with|includ\w+) the (?:word|letter|term)|names? contains?"
    )
    for pattern in (starts, holds):
        for start, end in phrases.ranges(rf"(?:{pattern})(?: \.)? \w+"):
            mask = bits(start, end) | sum(phrases.masks("names?|titles?"))
            return NameTest(mask, question.tokens[end - 1].text, pattern is starts)
    return None
