"""How one question went, small enough to keep for every question of a large file."""

from dataclasses import asdict, dataclass
from typing import Any

from askgraph.evaluation.examples import Example
from askgraph.evaluation.metrics import Score, first_hit, score
from askgraph.result import Result, Status

ANSWERS_KEPT = 20


@dataclass(frozen=True, slots=True)
class Mark:
    id: str
    question: str
    expected: list[str]
    answers: list[str]
    """The labels of the first few, the best first."""
    first_hit: int | None
    """The place of the first right answer, from 1."""
    precision: float
    recall: float
    f1: float
    status: Status
    message: str = ""
    reading: str = ""
    sparql: str = ""
    confidence: float = 0.0
    is_inferred: bool = False
    is_linked: bool = True
    in_subgraph: bool | None = None
    """Whether a gold answer is a node of the record's subgraph, if it has one."""
    seconds: float = 0.0

    @classmethod
    def of(
        cls, example: Example, result: Result, seconds: float, in_subgraph: bool | None = None
    ) -> "Mark":
        """An unsure result is scored by its guess. An error scores 0, even with nothing to find."""
        answers = result.answers
        marks = Score(0, 0, 0) if result.status == "error" else score(example, answers)
        return cls(
            example.id,
            example.question,
            sorted(example.answers or ()),
            [answer.label for answer in answers[:ANSWERS_KEPT]],
            first_hit(example, answers),
            *marks,
            status=result.status,
            message=result.message,
            reading=result.reading.text if result.reading else "",
            sparql=result.sparql,
            confidence=result.confidence,
            is_inferred=result.inferred is not None,
            is_linked=bool(result.spans or result.readings),
            in_subgraph=in_subgraph,
            seconds=seconds,
        )

    @property
    def score(self) -> Score:
        return Score(self.precision, self.recall, self.f1)

    @property
    def is_hit(self) -> bool:
        return self.first_hit == 1

    @property
    def cause(self) -> str:
        """Why it is not wholly right. Empty if it is."""
        if self.f1 == 1:
            return ""
        causes = {
            "The first answer is right, but the list differs": self.is_hit,
            "The question failed": self.status == "error",
            "An answer was given where there is none": not self.expected,
            "The answer is not in the subgraph": self.in_subgraph is False,
            "No name was recognised": not self.is_linked,
            "No answer was given": not self.answers,
            "The inferred answer is wrong": self.is_inferred,
            "A right answer is listed, but not first": self.first_hit is not None,
        }
        return next((cause for cause, holds in causes.items() if holds), "The question was misread")

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"cause": self.cause}
