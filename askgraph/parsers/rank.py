"""The `rank` and `classify` parsers: search for candidates, rank them, and judge the best."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import contained
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers import honesty
from askgraph.parsers.base import Proposal, Reading
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.features import Features
from askgraph.parsers.models import Models, Scorer
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.readings import MOST_READINGS, as_asked, is_heavy, reading_of
from askgraph.parsers.scoring import Table, Verdict
from askgraph.parsers.search.beam import search
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.search.ground import Ground
from askgraph.query.model import Term

_UNORDERED, _INCOMPLETE = 2.5, 1.5
_OPPOSITE = 8.0
"""Taken off the score of a reading that drops a "not": it answers the opposite question."""
_PLAUSIBLE = 4.0
"""Within this of the best score, a candidate with the same answers is no mere coincidence."""


class RankParser:
    """Beam search along the graph's edges, then a learned ranker."""

    name = "rank"
    one_hop = False

    def __init__(self, models: Models, classifier: RelationClassifier) -> None:
        self.models, self.classifier = models, classifier

    @property
    def scorer(self) -> Scorer:
        return self.models.rank

    def candidates(self, question: LinkedQuestion, view: View) -> tuple[Features, list[Candidate]]:
        ground = Ground(Evidence(question, self.classifier), view)
        candidates = search(ground, self.one_hop)
        return Features(ground), candidates

    def propose(self, question: LinkedQuestion, view: View) -> Proposal:
        features, candidates = self.candidates(question, view) if question.links else (None, [])
        if features is None or not candidates:
            return Proposal((), honesty.without_candidates(question, view))
        return self.judged(features, candidates)

    def judged(self, features: Features, candidates: list[Candidate]) -> Proposal:
        view = features.ground.view
        table = Table.of(features, candidates)
        scores = self.scorer.ranker.predict(table.rows)
        scores -= _OPPOSITE * honesty.ignores_negation(features, candidates)
        scores -= _UNORDERED * honesty.ignores_ordering(candidates)

        omissions = honesty.Omissions(features)

        @cache
        def unexplained(index: int) -> tuple[str, ...]:
            is_alike = table.groups == table.groups[index]
            alike = list(compress(candidates, is_alike & (scores > scores[index] - _PLAUSIBLE)))
            return omissions.words(alike, list(compress(candidates, ~is_alike)))

        # A close second that accounts for every word goes ahead of a first that does not.
        (first, lead), *others = ranked = table.ranked(scores)[:MOST_READINGS]
        is_close = others and others[0][1] > lead * np.exp(-_INCOMPLETE)
        if is_close and unexplained(first) and not unexplained(others[0][0]):
            scores[table.groups == table.groups[first]] -= _INCOMPLETE
            ranked = table.ranked(scores)[:MOST_READINGS]
        verdict = self.scorer.judge.predict(table.for_judge(scores)[None])[0]
        # The other readings share the chance that the first is wrong with those never found.
        rest = verdict[Verdict.WRONG] / max(1 - ranked[0][1], verdict[Verdict.WRONG], 1e-9)
        readings = []
        for place, (index, probability) in enumerate(ranked):
            confidence = verdict[Verdict.RIGHT]
            confidence = min(probability * rest, confidence) if place else confidence
            query = as_asked(features.ground, candidates[index].query, candidates[index].things)
            links = candidates[index].links
            reading = reading_of(
                query, view, float(confidence), self.name, links, unexplained(index)
            )
            readings.append(replace(reading, is_heavy=is_heavy(query, candidates[index].peak)))
        best, unanswerable = candidates[ranked[0][0]], verdict[Verdict.UNANSWERABLE]
        return Proposal(tuple(readings), honesty.refusal(features, best, unanswerable))

    def yielding(
        self, question: LinkedQuestion, view: View, answers: Collection[Term]
    ) -> Sequence[Reading]:
        """The readings whose results hold these answers, those with the fewest others first."""
        features, candidates = self.candidates(question, view) if question.links else (None, [])
        if features is None or not candidates:
            return []
        scores = self.scorer.ranker.predict(features.rows(candidates))
        wanted, found = features.ground.walker.nodes(answers), []
        for score, candidate in zip(scores.tolist(), candidates, strict=True):
            things = candidate.things
            if len(wanted) == len(answers):
                holds = bool(contained(wanted, things).all())
            else:  # Numbers and dates have no id to look up.
                holds = {a.value for a in answers} <= {t.value for t in view.terms(things[:1000])}
            if holds and candidate.query.head == "list":
                found.append((np.log(len(things)) - 0.3 * score, candidate))
        found.sort(key=lambda pair: pair[0])
        return [
            reading_of(c.query, view, 0.0, self.name, c.links) for _, c in found[:MOST_READINGS]
        ]


class ClassifyParser(RankParser):
    """One hop from one entity, chosen by the relation classifier and the link's evidence."""

    name = "classify"
    one_hop = True

    @property
    def scorer(self) -> Scorer:
        return self.models.classify
