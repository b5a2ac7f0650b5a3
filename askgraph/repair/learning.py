"""Replays a file of questions as a user who corrects each miss."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.evaluation.report import Outcome, Report, evaluate
from askgraph.feedback.store import FeedbackStore
from askgraph.pipeline import Pipeline
from askgraph.repair.teaching import Teacher


class Point(NamedTuple):
    """The mean F1 of the first `questions` questions, each scored before it was corrected."""

    questions: int
    corrections: int
    with_feedback: float
    without_feedback: float


@dataclass(frozen=True)
class Learning:
    with_feedback: Report
    without_feedback: Report
    corrected: tuple[bool, ...]
    """For each question, whether it was missed and then taught."""

    def curve(self, points: int) -> list[Point]:
        total = len(self.corrected)
        ends = sorted({-(-total * step // points) for step in range(1, points + 1)})
        return [
            Point(
                end,
                sum(self.corrected[:end]),
                fmean(outcome.score.f1 for outcome in self.with_feedback.outcomes[:end]),
                fmean(outcome.score.f1 for outcome in self.without_feedback.outcomes[:end]),
            )
            for end in ends
        ]

    @property
    def uncorrected(self) -> int:
        """Misses that came with no query, or with one that was refused."""
        return len(self.with_feedback.misses) - sum(self.corrected)

    def to_json(self) -> dict[str, Any]:
        return self.with_feedback.to_json() | {
            "without_feedback": self.without_feedback.to_json(),
            "corrections": sum(self.corrected),
            "uncorrected": self.uncorrected,
            "curve": [point._asdict() for point in self.curve(100)],
        }


def replay(graph: str, db: Path | None, stream: Iterable[Example], parser: str) -> Learning:
    """Both runs start from the corrections in `db`, and work on a copy of it."""
    examples = []
    for example in stream:
        if example.subgraph is not None:
            raise AskgraphError("Corrections belong to a graph, so not to records with subgraphs.")
        examples.append(example)
    with TemporaryDirectory() as folder:
        copy, store = Path(folder, "feedback.db"), FeedbackStore(db)
        if store.corrections():
            shutil.copyfile(store.path, copy)
        teacher = Teacher(Pipeline.open(graph, db=copy))
        ask = partial(teacher.pipeline.ask, parser=parser)
        without_feedback = evaluate(ask, examples)
        corrected = []

        def correct(outcome: Outcome) -> None:
            corrected.append(outcome.score.f1 < 1 and _teach(teacher, outcome.example))

        return Learning(evaluate(ask, examples, correct), without_feedback, tuple(corrected))


def _teach(teacher: Teacher, example: Example) -> bool:
    try:
        if example.sparql:
            teacher.teach(example.question, example.sparql)
        elif not example.answers:
            teacher.save(teacher.draft_unanswerable(example.question))
        else:
            return False
    except AskgraphError:
        return False
    return True
