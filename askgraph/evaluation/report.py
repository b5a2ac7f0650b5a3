"""Asks any system a list of questions, and keeps each whole result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Example
from askgraph.evaluation.marks import Mark
from askgraph.evaluation.metrics import Score
from askgraph.evaluation.runs import Run
from askgraph.progress import progress
from askgraph.result import Result


@dataclass(frozen=True)
class Outcome:
    example: Example
    result: Result
    mark: Mark

    @property
    def score(self) -> Score:
        return self.mark.score

    @property
    def seconds(self) -> float:
        return self.mark.seconds


@dataclass(frozen=True)
class Report:
    outcomes: tuple[Outcome, ...]
    skipped: int = 0
    """Questions that came without answers, and so could not be scored."""

    @property
    def run(self) -> Run:
        return Run([outcome.mark for outcome in self.outcomes], skipped=self.skipped)

    @property
    def score(self) -> Score:
        return self.run.score

    @property
    def median_seconds(self) -> float:
        return self.run.median_seconds

    @property
    def p95_seconds(self) -> float:
        return self.run.p95_seconds

    @property
    def statuses(self) -> dict[str, int]:
        return self.run.statuses

    @property
    def misses(self) -> list[Outcome]:
        """Every question that is not wholly right."""
        return [outcome for outcome in self.outcomes if outcome.mark.cause]

    def to_json(self) -> dict[str, Any]:
        return self.run.totals_json()


def evaluate(
    ask: Callable[[str], Result],
    examples: Iterable[Example],
    after: Callable[[Outcome], None] = lambda outcome: None,
) -> Report:
    """`after` is called with each outcome before the next question is asked."""
    examples = list(examples)
    scorable = [example for example in examples if example.answers is not None]
    if not scorable:
        raise AskgraphError("None of these questions has answers to score against.")
    outcomes = []
    for example in progress(scorable, "Asking"):
        start = perf_counter()
        result = ask(example.question)
        outcomes.append(Outcome(example, result, Mark.of(example, result, perf_counter() - start)))
        after(outcomes[-1])
    return Report(tuple(outcomes), len(examples) - len(scorable))
