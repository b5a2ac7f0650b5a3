"""Precision, recall and F1 of a set of answers."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from askgraph.evaluation.examples import Example
from askgraph.result import Value

_IRI = re.compile(r"(https?://|urn:)\S+")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?")
_DAY = re.compile(r"\+?(-?\d{4,}-\d\d-\d\d)(T00:00:00(\.0+)?)?(Z|\+00:00)?")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def normalised(text: str) -> str | Decimal:
    """Equal for two spellings of one value.

    >>> normalised("+35") == normalised("35.0"), normalised("1985-04-30T00:00:00Z")
    (True, '1985-04-30')
    """
    text = text.strip()
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if day := _DAY.fullmatch(text):
        return day[1]
    return unicodedata.normalize("NFC", text)


def score(example: Example, answers: Iterable[Value]) -> Score:
    """Compare answers with the example's. Giving none where there are none is right.

    >>> score(Example("?", answers=frozenset({"1", "2"})), [Value("1.0", "1")]).recall
    0.5
    """
    gold = {normalised(text) for text in example.answers or ()}
    hits = {normalised(answer.value): _spellings(answer, example) & gold for answer in answers}
    if not gold or not hits:
        both_empty = float(not gold and not hits)
        return Score(both_empty, both_empty, both_empty)
    precision = sum(map(bool, hits.values())) / len(hits)
    recall = len(set().union(*hits.values())) / len(gold)
    return Score(precision, recall, precision and 2 * precision * recall / (precision + recall))


def _spellings(answer: Value, example: Example) -> set[str | Decimal]:
    if example.by_name and answer.is_entity and not _IRI.fullmatch(answer.label):
        return {normalised(answer.value), normalised(answer.label)}
    return {normalised(answer.value)}


def macro_average(scores: Iterable[Score]) -> Score:
    """Each question weighs the same."""
    return Score(*map(fmean, zip(*scores, strict=True)))


def folded(text: str) -> str:
    return text.strip().lower()


def first_hit(example: Example, answers: Iterable[Value]) -> int | None:
    """The place, from 1, of the first answer that equals a gold one once stripped and lower-cased.

    QALD JSON gives RDF terms, so there a literal is compared by its value.

    >>> example = Example("?", answers=frozenset({"New York"}), by_name=True)
    >>> first_hit(example, [Value(text, text) for text in ("York", " new york")])
    2
    """

    def key(text: str) -> str | Decimal:
        return folded(text) if example.by_name else normalised(text)

    gold = set(map(key, example.answers or ()))
    for place, answer in enumerate(answers, 1):
        is_named = example.by_name and answer.is_entity
        if key(answer.value) in gold or (is_named and key(answer.label) in gold):
            return place
    return None


def interval(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share.

    >>> [round(bound, 3) for bound in interval(8, 10)]
    [0.49, 0.943]
    """
    z = NormalDist().inv_cdf(0.975)
    spread = z * sqrt(hits * (total - hits) / total + z**2 / 4)
    low, high = ((hits + z**2 / 2 + sign * spread) / (total + z**2) for sign in (-1, 1))
    return max(low, 0.0), min(high, 1.0)
