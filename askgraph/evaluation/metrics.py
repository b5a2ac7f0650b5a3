"""Precision, recall and F1 of a set of answers."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from statistics import fmean
from typing import NamedTuple

from askgraph.evaluation.questions import Example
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
