"""The trained part of `auto`: `rank`, and `translate` for a second opinion when it is in doubt."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp

from askgraph.parsers.base import Proposal, Reading
from askgraph.parsers.features import Features
from askgraph.parsers.rank import RankParser
from askgraph.parsers.readings import MOST_READINGS
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.parser import TranslateParser, answer_key

_IN_DOUBT = 0.6
# The chance that each parser gives to answers that only the other one found.
_UNRANKED, _UNTRANSLATED = 0.03, 0.02
_INCOMPLETE = exp(-1)


class AutoParser(RankParser):
    def __init__(self, translate: TranslateParser) -> None:
        super().__init__(translate.models, translate.classifier)
        self.translate = translate

    def judged(self, features: Features, candidates: list[Candidate]) -> Proposal:
        proposal, ground = super().judged(features, candidates), features.ground
        # On an endpoint the decoder would need round trips of its own.
        if (
            proposal.refusal
            or proposal.readings[0].confidence >= _IN_DOUBT
            or ground.view.is_sampled
        ):
            return proposal
        if proposal.readings[0].query and proposal.readings[0].query.columns:
            return proposal  # The translator has seen few tables, and often builds them backwards.
        return Proposal(_pooled(proposal.readings, self.translate.readings(ground), ground))


def _pooled(
    ranked: Sequence[Reading], translated: Sequence[Reading], ground: Ground
) -> tuple[Reading, ...]:
    """The answers that both parsers find likely come first. Agreement makes none of them sure."""
    by_rank, by_translation = _by_answers(ranked, ground), _by_answers(translated, ground)
    readings = by_translation | by_rank

    def support(key: object) -> float:
        first = by_rank[key].confidence if key in by_rank else 0
        second = by_translation[key].confidence if key in by_translation else 0
        complete = _INCOMPLETE if readings[key].unexplained else 1
        return (first + _UNRANKED) * (second + _UNTRANSLATED) * complete

    order = sorted(readings, key=support, reverse=True)[:MOST_READINGS]
    # What the judge granted its own favourite is the most that the winner may claim.
    scale = ranked[0].confidence / support(order[0])
    return tuple(replace(readings[key], confidence=support(key) * scale) for key in order)


def _by_answers(readings: Sequence[Reading], ground: Ground) -> dict[object, Reading]:
    found: dict[object, Reading] = {}
    for reading in readings:
        assert reading.query is not None
        found.setdefault(
            answer_key(reading.query, ground.walker.evaluate(reading.query), ground), reading
        )
    return found
