"""The figures of one pass over a file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple, get_args

import numpy as np

from askgraph.evaluation.marks import Mark
from askgraph.evaluation.metrics import Score, interval, macro_average
from askgraph.result import Status

_BINS = 10


class Bin(NamedTuple):
    confidence: float
    hit_at_1: float
    questions: int


@dataclass(frozen=True)
class Run:
    """Shares are from 0 to 1 here, and percentages in `to_json`."""

    marks: Sequence[Mark]
    drop_edges: float = 0.0
    skipped: int = 0
    """Questions that came without answers, and so could not be scored."""

    def hits(self, within: int = 1) -> int:
        return sum(mark.first_hit is not None and mark.first_hit <= within for mark in self.marks)

    @property
    def hit_at_1(self) -> float:
        return self.hits() / len(self.marks)

    @property
    def hit_at_5(self) -> float:
        return self.hits(5) / len(self.marks)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of Hit@1."""
        return interval(self.hits(), len(self.marks))

    @property
    def score(self) -> Score:
        return macro_average(mark.score for mark in self.marks)

    @property
    def in_subgraph(self) -> float | None:
        """None if no record had a subgraph."""
        known = [mark.in_subgraph for mark in self.marks if mark.in_subgraph is not None]
        return fmean(known) if known else None

    @property
    def inferred(self) -> int:
        return sum(mark.is_inferred for mark in self.marks)

    @property
    def median_seconds(self) -> float:
        return median(mark.seconds for mark in self.marks)

    @property
    def p95_seconds(self) -> float:
        return float(np.percentile([mark.seconds for mark in self.marks], 95))

    @property
    def questions_a_second(self) -> float | None:
        seconds = sum(mark.seconds for mark in self.marks)
        return len(self.marks) / seconds if seconds else None

    @property
    def statuses(self) -> dict[str, int]:
        counts = Counter(mark.status for mark in self.marks)
        return {status: counts[status] for status in get_args(Status)}

    @property
    def misses(self) -> list[Mark]:
        """Every question that is not wholly right."""
        return [mark for mark in self.marks if mark.cause]

    def misses_by_cause(self) -> dict[str, list[Mark]]:
        """The commonest cause first."""
        found = defaultdict(list)
        for mark in self.misses:
            found[mark.cause].append(mark)
        return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))

    def calibration(self) -> list[Bin]:
        """The questions that got an answer, by tenths of confidence."""
        bins = defaultdict(list)
        for mark in self.marks:
            if mark.answers:
                bins[min(int(mark.confidence * _BINS), _BINS - 1)].append(mark)
        return [
            Bin(fmean(m.confidence for m in marks), fmean(m.is_hit for m in marks), len(marks))
            for _, marks in sorted(bins.items())
        ]

    def totals_json(self) -> dict[str, Any]:
        """Precision, recall and F1 from 0 to 1, and the times."""
        return {
            "questions": len(self.marks),
            "skipped": self.skipped,
            **{name: round(value, 4) for name, value in self.score._asdict().items()},
            "median_seconds": round(self.median_seconds, 4),
            "p95_seconds": round(self.p95_seconds, 4),
            "statuses": self.statuses,
        }

    def to_json(self) -> dict[str, Any]:
        in_subgraph, speed = self.in_subgraph, self.questions_a_second
        return {
            "drop_edges": self.drop_edges,
            "hits": self.hits(),
            "hit_at_1": _percent(self.hit_at_1),
            "hit_at_1_interval": list(map(_percent, self.interval)),
            "hit_at_5": _percent(self.hit_at_5),
            "f1": _percent(self.score.f1),
            "answer_in_subgraph": None if in_subgraph is None else _percent(in_subgraph),
            "inferred": self.inferred,
            "statuses": self.statuses,
            "questions_per_second": speed and round(speed, 1),
        }


def _percent(share: float) -> float:
    return round(100 * share, 2)
