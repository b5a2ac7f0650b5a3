"""Asks a file's questions, and sums up how it went."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from typing import Any, get_args

import numpy as np

from askgraph.errors import AskgraphError
from askgraph.evaluation.metrics import Score, macro_average, score
from askgraph.evaluation.questions import Example
from askgraph.progress import progress
from askgraph.result import Result, Status


@dataclass(frozen=True)
class Outcome:
    example: Example
    result: Result
    score: Score
    seconds: float

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.example.id,
            **self.score._asdict(),
            "expected": sorted(self.example.answers or ()),
            **self.result.to_json(),
        }


@dataclass(frozen=True)
class Report:
    outcomes: tuple[Outcome, ...]
    skipped: int = 0
    """Questions that came without answers, and so could not be scored."""

    @property
    def score(self) -> Score:
        return macro_average(outcome.score for outcome in self.outcomes)

    @property
    def median_seconds(self) -> float:
        return median(outcome.seconds for outcome in self.outcomes)

    @property
    def p95_seconds(self) -> float:
        return float(np.percentile([outcome.seconds for outcome in self.outcomes], 95))

    @property
    def statuses(self) -> dict[str, int]:
        counts = Counter(outcome.result.status for outcome in self.outcomes)
        return {status: counts[status] for status in get_args(Status)}

    @property
    def misses(self) -> list[Outcome]:
        """Every question that is not wholly right."""
        return [outcome for outcome in self.outcomes if outcome.score.f1 < 1]

    def to_json(self) -> dict[str, Any]:
        return {
            "questions": len(self.outcomes),
            "skipped": self.skipped,
            **{name: round(value, 4) for name, value in self.score._asdict().items()},
            "median_seconds": round(self.median_seconds, 4),
            "p95_seconds": round(self.p95_seconds, 4),
            "statuses": self.statuses,
        }


def evaluate(
    ask: Callable[[str], Result],
    examples: Iterable[Example],
    after: Callable[[Outcome], None] = lambda outcome: None,
) -> Report:
    """An unsure result is scored by its guess. An error scores 0, even with no answer to find.

    `after` is called with each outcome before the next question is asked.
    """
    examples = list(examples)
    scorable = [example for example in examples if example.answers is not None]
    if not scorable:
        raise AskgraphError("None of these questions has answers to score against.")
    outcomes = []
    for example in progress(scorable, "Asking"):
        start = perf_counter()
        result = ask(example.question)
        seconds = perf_counter() - start
        marks = Score(0, 0, 0) if result.status == "error" else score(example, result.answers)
        outcomes.append(Outcome(example, result, marks, seconds))
        after(outcomes[-1])
    return Report(tuple(outcomes), len(examples) - len(scorable))
