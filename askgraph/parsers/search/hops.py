"""Moves that lead somewhere else: the first step from an entity, and further hops."""

from collections.abc import Iterator

import numpy as np

from askgraph.graphs.edges import Kind, contained
from askgraph.linking.cues import Asks
from askgraph.parsers.phrases import ANYWHERE, HOPS, Slot
from askgraph.parsers.search.candidate import WORD_REWARD, Anchor, Candidate, Use
from askgraph.parsers.search.ground import Ground, Option
from askgraph.query.dialects import DBPEDIA
from askgraph.query.model import Among, Follow, Instances, Query, Step

_FEWEST_FIRST_STEPS, _MOST_FIRST_STEPS = 14, 40
_FIRST_MARGIN = 5.0
_LIKELY = -3.2
"""The log-probability from which a relation may be one of several that are meant."""
_STEPS_AN_ENTITY = 8
_FURTHER_STEPS = 4
_CLASSES, _LEAST_CLASS_PROMISE = 4, -0.5
_DESCRIBED_ENTITIES = 4


def starts(ground: Ground) -> list[Candidate]:
    """Each anchor as a query without operations."""
    evidence = ground.evidence
    anchors = [anchor for anchor in ground.anchors if not anchor.is_implied]
    spans = list(dict.fromkeys(anchor.span for anchor in anchors))
    slots: list[Slot] = [(span, 0) for span in spans]
    evidence.classify([*slots, *((span, 1) for span in spans[:3]), (None, ANYWHERE)])
    return [_start(ground, anchor) for anchor in anchors]


def _start(ground: Ground, anchor: Anchor) -> Candidate:
    covered = ground.evidence.vector(anchor.mask)
    promise = WORD_REWARD * float(ground.evidence.weights @ covered) - anchor.cost
    query = Query(anchor.terms)
    return Candidate(query, anchor.nodes, (anchor,), (), anchor.mask, covered, anchor.cost, promise)


def first_hops(ground: Ground, beginnings: list[Candidate]) -> Iterator[Candidate]:
    evidence, options = ground.evidence, []
    for start in beginnings:
        anchor = start.anchors[0]
        affinity = evidence.affinity(anchor.span, 0)
        likeliest = ground.likeliest(ground.own_steps(anchor), anchor.span, 0, _STEPS_AN_ENTITY)
        for place, option in enumerate(likeliest):
            # An entity's likeliest step goes ahead, so that a weaker span keeps its chance.
            promise = start.promise + float(affinity[option.use.sense]) + 1.5 * (place == 0)
            options.append((promise, start, option))
    options.sort(key=lambda row: -row[0])
    close = sum(promise > options[0][0] - _FIRST_MARGIN for promise, _, _ in options)
    options = options[: min(max(close, _FEWEST_FIRST_STEPS), _MOST_FIRST_STEPS)]
    yield from _alternatives(ground, [(start, option) for _, start, option in options])
    for _, start, option in options:
        if option.step != ground.walker.instance_of ^ 1:
            yield _followed(ground, start, option)
    yield from _instances(ground, beginnings)
    yield from _descriptions(ground, beginnings)
    if ground.cues.asks == Asks.WHETHER:
        yield from _absent_hops(ground, beginnings)


def _instances(ground: Ground, beginnings: list[Candidate]) -> Iterator[Candidate]:
    """The members of each class that may be the topic, even if only its subclasses have any."""
    sense = ground.evidence.vocabulary.sense(Step(ground.view.graph.dialect.instance_of, True))
    if sense < 0:
        return
    likely = [
        (start.promise + float(ground.evidence.affinity(start.anchors[0].span, 0)[sense]), start)
        for start in beginnings
        if ground.is_class(start.anchors[0])
    ]
    likely.sort(key=lambda pair: -pair[0])
    # A name is the likelier topic, unless it is only excluded or compared with.
    is_set_apart = ground.cues.negations or ground.cues.comparisons
    has_topic = not is_set_apart and any(link.score > 1.2 for link in ground.links)
    for promise, start in likely[:_CLASSES]:
        if promise > _LEAST_CLASS_PROMISE or not has_topic:
            use = Use(sense, start.anchors[0].span, 0)
            members = ground.applied(start, Instances(), uses=(use,), hops=1)
            if len(members.things) or ground.view.is_sampled:
                yield members


def _alternatives(ground: Ground, options: list[tuple[Candidate, Option]]) -> Iterator[Candidate]:
    """Several relations at once. DBpedia spreads one fact over "city", "region" and "location"."""
    if ground.view.graph.dialect is not DBPEDIA:
        return
    likely: dict[tuple[int, int], tuple[Candidate, list[Option]]] = {}
    for start, option in options:
        use = option.use
        is_likely = ground.evidence.scores(use.span, 0)[1, use.sense] > _LIKELY
        if is_likely and option.step >> 1 != ground.walker.instance_of >> 1:
            likely.setdefault((id(start), option.step & 1), (start, []))[1].append(option)
    for start, steps in list(likely.values())[:_DESCRIBED_ENTITIES]:
        for count in range(2, min(len(steps), 3) + 1):
            relation = "|".join(sorted(ground.step(option).relation for option in steps[:count]))
            follow = Follow(Step(relation, bool(steps[0].step & 1)))
            yield ground.applied(start, follow, uses=(steps[0].use,), cost=0.1, hops=1)


def _descriptions(ground: Ground, beginnings: list[Candidate]) -> Iterator[Candidate]:
    vocabulary = ground.evidence.vocabulary
    sense = 2 * vocabulary.rows[vocabulary.description]
    described = [start for start in beginnings[:_DESCRIBED_ENTITIES] if len(start.links) == 1]
    captions = ground.view.captions(start.query.start[0] for start in described)
    for start in described:
        if captions[start.query.start[0]].description and ground.cues.asks != Asks.WHETHER:
            use = Use(sense, start.anchors[0].span, 0)
            follow = Follow(vocabulary.step(sense))
            # Descriptions are not in the edge index, so the entity stands in for its own.
            yield start.grown(ground.evidence, (follow,), start.things, (use,), hops=HOPS)


def _absent_hops(ground: Ground, beginnings: list[Candidate]) -> Iterator[Candidate]:
    """A yes/no question may be about a relation that neither entity has."""
    for start in beginnings[:4]:
        anchor = start.anchors[0]
        sense = int(ground.evidence.affinity(anchor.span, 0)[:-1].argmax())
        step = ground.evidence.vocabulary.step(sense)
        if ground.edges.step_id(step) not in ground.own_steps(anchor):
            use = Use(sense, anchor.span, 0)
            yield ground.applied(start, Follow(step), uses=(use,), cost=1.0, hops=1)


def _followed(ground: Ground, candidate: Candidate, option: Option) -> Candidate:
    cost = 0.8 if candidate.hops else 0.0
    follow = Follow(ground.step(option))
    return ground.applied(candidate, follow, uses=(option.use,), cost=cost, hops=1)


def further_hops(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    if candidate.hops >= HOPS or not len(candidate.things):
        return
    if ground.edges.kinds[candidate.things[0]] != Kind.ENTITY:
        return
    start = candidate.anchors[0]
    steps = ground.steps_from(candidate.things)
    for option in ground.likeliest(steps, start.span, candidate.hops, _FURTHER_STEPS):
        if ground.evidence.affinity(start.span, candidate.hops)[option.use.sense] < -3.5:
            break
        followed = _followed(ground, candidate, option)
        has_start = contained(start.nodes, followed.things)
        if np.any(has_start):
            # Whether X is among "the co-stars of X" is a habit of the asker, and is learned.
            yield ground.applied(followed, Among(start.terms, negated=True), cost=0.0)
        if len(followed.things) > has_start.sum():
            yield followed
