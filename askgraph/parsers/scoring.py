"""From the ranker's scores to probabilities, and what the judge sees of a question."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from askgraph.linking.mentions import LinkedQuestion, Method, bits
from askgraph.parsers.features import Features
from askgraph.parsers.phrases import HOPS, NOTHING
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.vocabulary import Floats


class Verdict(IntEnum):
    RIGHT = 0
    WRONG = 1
    UNANSWERABLE = 2


@dataclass(frozen=True)
class Table:
    """One question's candidates as numbers."""

    rows: Floats
    groups: NDArray[np.intp]
    """Candidates that give the same answers share a number."""
    doubts: Floats
    """For each candidate, signs that the question is about something that the graph lacks."""

    @classmethod
    def of(cls, features: Features, candidates: Sequence[Candidate]) -> "Table":
        numbers: dict[Hashable, int] = {}
        # A description stands in as its entity, which is not the same answer.
        keys = (
            (c.query.head, c.query.columns, c.hops == HOPS and len(c.uses) == 1, c.things.tobytes())
            for c in candidates
        )
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        return cls(features.rows(candidates), groups, _doubts(features, candidates))

    def ranked(self, scores: NDArray[np.float64]) -> list[tuple[int, float]]:
        """The best candidate of each group with the group's probability, likeliest first."""
        weights = np.exp(scores - scores.max())
        pooled = np.bincount(self.groups, weights / weights.sum())
        best: dict[int, int] = {}
        for index in np.argsort(-scores, kind="stable").tolist():
            best.setdefault(int(self.groups[index]), index)
        ranking = [(index, float(pooled[group])) for group, index in best.items()]
        return sorted(ranking, key=lambda pair: -pair[1])

    def for_judge(self, scores: NDArray[np.float64]) -> Floats:
        (best, probability), *rest = self.ranked(scores)
        margin = probability - (rest[0][1] if rest else 0)
        own = (probability, margin, scores[best], scores[best] - np.median(scores))
        return np.concatenate((self.rows[best], self.doubts[best], own), dtype=np.float32)


def unknown_name(question: LinkedQuestion) -> tuple[float, tuple[int, int] | None]:
    """The name that the graph's entities match worst, and how well they do, from 0 to 1."""
    fits = [
        (
            max(
                (
                    link.similarity * (link.mask & bits(*name)).bit_count() / (name[1] - name[0])
                    for link in question.links
                    if link.method != Method.IMPLIED
                ),
                default=0.0,
            ),
            name,
        )
        for name in question.names
    ]
    return min(fits) if fits else (1.0, None)


def _doubts(features: Features, candidates: Sequence[Candidate]) -> Floats:
    evidence, ground = features.evidence, features.ground
    fit = unknown_name(evidence.question)[0]
    by_anchor: dict[int, tuple[float, ...]] = {}
    for candidate in candidates:
        anchor = candidate.anchors[0]
        if id(anchor) not in by_anchor:
            likely = evidence.scores(anchor.span, 0)[1, :NOTHING]
            own = ground.senses[ground.own_steps(anchor)]
            own = own[own >= 0]
            is_favourite_there = likely.argmax() in own
            by_anchor[id(anchor)] = (
                fit,
                float(likely.max()),
                float(np.exp(likely[own]).sum()),
                is_favourite_there,
                float(evidence.name_present.max()),
                float(evidence.like_meaning.max()),
            )
    return np.array([by_anchor[id(candidate.anchors[0])] for candidate in candidates], np.float32)
