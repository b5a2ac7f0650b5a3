"""Grows the most promising queries, one operation at a time."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from askgraph.linking.cues import Asks
from askgraph.parsers.phrases import HOPS, NOTHING
from askgraph.parsers.search.candidate import WORD_REWARD, Candidate
from askgraph.parsers.search.constraints import constrained
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.search.hops import first_hops, further_hops, starts
from askgraph.parsers.search.measures import measured, with_columns
from askgraph.parsers.search.mediators import past_mediators
from askgraph.parsers.search.statements import statement_entries, through_statements
from askgraph.query.model import Among, Follow, Step

_BEAM_WIDTHS = (8, 7, 4, 3)
_FETCHING_ROUNDS = 2
_BEAMS_AN_ENTITY = 4
_MARGIN = 1.5
_MOST_CANDIDATES, _SIMPLE_CANDIDATES = 50, 12
_KEPT_MARGIN = 5.5
_LARGEST_SET = 150_000


def search(ground: Ground, one_hop: bool = False) -> list[Candidate]:
    """The finished candidates, the most promising first."""
    if not any(not anchor.is_implied for anchor in ground.anchors):
        return []
    beginnings = starts(ground)
    found = past_mediators(ground, list(first_hops(ground, beginnings)))
    if not one_hop:
        found = _Beam(ground, found).grow(beginnings)
    finished = [done for candidate in _best(found) for done in _finished(ground, candidate)]
    return _best(finished)


def _best(candidates: list[Candidate]) -> list[Candidate]:
    """Simple readings stay in, since a question may name things that it does not ask about."""
    ordered = sorted(candidates, key=lambda candidate: -candidate.promise)
    simple = [id(c) for c in ordered if len(c.query.operations) == 1][:_SIMPLE_CANDIDATES]
    return [
        candidate
        for place, candidate in enumerate(ordered)
        if (place < _MOST_CANDIDATES and candidate.promise > ordered[0].promise - _KEPT_MARGIN)
        or id(candidate) in simple
    ]


class _Beam:
    def __init__(self, ground: Ground, first: list[Candidate]) -> None:
        self.ground, self.found = ground, first
        self.seen: set[Hashable] = set()
        self.is_test = ground.cues.asks == Asks.WHETHER
        self.implied = [anchor for anchor in ground.anchors if anchor.is_implied]

    def grow(self, beginnings: list[Candidate]) -> list[Candidate]:
        ground, latest = self.ground, list(self.found)
        entries = statement_entries(ground, beginnings)
        for number, width in enumerate(_BEAM_WIDTHS):
            least = max((candidate.promise for candidate in self.found), default=0.0) - _MARGIN
            beam = self._beam(latest, width, least)
            entries = [entry for entry in entries if self._ceiling(entry) + 1 > least]
            if self._is_worth_fetching(number, beam + entries):
                ground.fetch([candidate.things for candidate in beam + entries])
                for candidate in beam + entries:
                    candidate.things = ground.walker.evaluate(candidate.query)
            grown = [self._moves(candidate) for candidate in beam]
            if number == 0:
                grown += [through_statements(ground, entry) for entry in entries]
                grown += [self._tests(start) for start in self._comparable(beginnings)]
                entries = []
            latest = list(self._new(chain.from_iterable(grown)))
            self.found += latest
        return self.found

    def _is_worth_fetching(self, round_: int, growing: list[Candidate]) -> bool:
        """A later round trip must promise much more than the edges at hand already give."""
        if not growing or not self.ground.view.is_sampled or round_ >= _FETCHING_ROUNDS:
            return False
        if round_ == 0:
            return True
        at_hand = (move for c in growing for move in self._moves(c) if len(move.things))
        best = max(candidate.promise for candidate in chain(self.found, at_hand))
        return any(c.promise > best - _MARGIN and self._ceiling(c) > best + 1 for c in growing)

    def _comparable(self, beginnings: list[Candidate]) -> list[Candidate]:
        """Entities that are themselves tested: "Is A a B?", "Which is longer, A or B?"."""
        return [start for start in beginnings[:6] if self.is_test and len(start.links) == 1] + [
            start for start in beginnings if len(start.links) > 1
        ]

    def _tests(self, start: Candidate) -> Iterator[Candidate]:
        if self.is_test:
            yield from constrained(self.ground, start)
        yield from measured(self.ground, start)

    def _moves(self, candidate: Candidate) -> Iterator[Candidate]:
        for move in (constrained, measured, further_hops):
            yield from move(self.ground, candidate)

    def _ceiling(self, candidate: Candidate) -> float:
        """About the best that the candidate could grow to, by accounting for every word."""
        evidence = self.ground.evidence
        left = float(evidence.weights @ (1 - candidate.covered))
        left += any(map(candidate.is_free, self.implied))
        return candidate.promise + WORD_REWARD * left

    def _is_unfinished(self, candidate: Candidate) -> bool:
        if any(candidate.is_free(a) and a.cost < 1.5 for a in self.ground.anchors):
            return True
        if (
            self._ceiling(candidate) - candidate.promise > 0.6
            or self.ground.cues.constraining & ~candidate.taken
        ):
            return True
        if candidate.hops >= HOPS:
            return False
        ends = self.ground.evidence.scores(candidate.anchors[0].span, candidate.hops)[1, NOTHING]
        return bool(ends < -0.1)

    def _beam(self, latest: list[Candidate], width: int, least: float) -> list[Candidate]:
        beam: list[Candidate] = []
        entities: Counter[int] = Counter()
        description = Follow(Step(self.ground.evidence.vocabulary.description))
        for candidate in sorted(latest, key=lambda candidate: -candidate.promise):
            entity = candidate.links[0].node
            if (
                entities[entity] == _BEAMS_AN_ENTITY
                or candidate.query.operations[-1] == description
            ):
                continue
            if len(candidate.things) > _LARGEST_SET:
                continue
            if self._ceiling(candidate) > least and self._is_unfinished(candidate):
                entities[entity] += 1
                beam.append(candidate)
                if len(beam) == width:
                    break
        return beam

    def _new(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """Without those that find nothing, or that reorder an earlier candidate's constraints."""
        for candidate in candidates:
            if len(candidate.things) or self.is_test:
                parts = frozenset((*candidate.links, *candidate.uses))
                key = (parts, candidate.taken, candidate.hops, candidate.things.tobytes())
                if key not in self.seen:
                    self.seen.add(key)
                    yield candidate


def _finished(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    cues, query = ground.cues, candidate.query
    if cues.asks == Asks.WHETHER:
        yield candidate.asking(replace(query, head="ask"))
        last = query.operations[-1]
        is_choice = len(last.things if isinstance(last, Among) else query.start) > 1
        if not (is_choice and cues.either and len(candidate.things)):
            return
    yield candidate
    if cues.count and not cues.count & candidate.taken:
        counted = ground.applied(candidate, cue=cues.count, cost=0.0)
        yield counted.asking(replace(query, head="count"))
    if cues.columns or cues.per:
        yield from with_columns(ground, candidate)
