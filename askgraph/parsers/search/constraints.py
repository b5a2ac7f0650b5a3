"""Moves that keep some of the things, by their ties to the question's other entities."""

from collections.abc import Iterator

from askgraph.graphs.edges import Kind, contained
from askgraph.linking.cues import Asks
from askgraph.parsers.phrases import ANYWHERE
from askgraph.parsers.search.candidate import Anchor, Candidate, Use
from askgraph.parsers.search.ground import Ground, Option
from askgraph.query.model import Among, Has, IsA

_TIES_AN_ANCHOR = 2
_MOST_COST = 3.0
_LARGEST_DETOUR = 20_000


def constrained(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    things, cues = candidate.things, ground.cues
    free = [a for a in ground.anchors if candidate.is_free(a) and a.cost < _MOST_COST]
    is_test = cues.asks == Asks.WHETHER
    if candidate.hops:
        yield from _listed(ground, candidate, free)
    if not len(things) or ground.edges.kinds[things[0]] != Kind.ENTITY:
        return
    types = ground.edges.follow(things, ground.walker.instance_of)
    for anchor in free:
        if ground.is_class(anchor) and (is_test or ground.includes_any(anchor, types)):
            yield from _of_class(ground, candidate, anchor)
    if not candidate.hops:
        return
    tied, usable = 0, {id(anchor) for anchor in free}
    for anchor, steps in ground.steps_reaching(things):
        is_again = anchor is candidate.anchors[0] and "and" in ground.evidence.question.words
        if id(anchor) in usable or (is_again and len(candidate.uses) == 1):
            tied |= anchor.mask
            for option in ground.likeliest(steps, anchor.span, 0, _TIES_AN_ANCHOR):
                if (
                    option.step != ground.walker.instance_of ^ 1
                    and option.use not in candidate.uses
                ):
                    yield from _tied(ground, candidate, anchor, option)
    loose = [a for a in free if not a.mask & tied and a.links[0].score > 1 and a.cost < 1]
    # "A female head of state": the gender is that of something one hop on.
    words = ground.evidence.question.words
    indirect = loose + [
        a for a in free if a.is_implied and not a.mask & tied and words[a.span[0]].endswith("male")
    ]
    if indirect and len(things) < _LARGEST_DETOUR:
        yield from _tied_in_two_steps(ground, candidate, indirect)
    if is_test:
        for anchor in loose[:2]:
            for option in ground.likeliest(ground.own_steps(anchor), anchor.span, 0, 1):
                yield from _tied(ground, candidate, anchor, option)


def _negation_before(ground: Ground, candidate: Candidate, anchor: Anchor) -> int:
    first = anchor.mask & -anchor.mask
    before = [m for m in ground.cues.negations if m < first and not m & candidate.taken]
    return before[-1] if before else 0


def _listed(ground: Ground, candidate: Candidate, free: list[Anchor]) -> Iterator[Candidate]:
    """ "Other than A", "an A or a B", and the B of a yes/no question."""
    for anchor in free:
        if anchor.is_implied:
            continue
        is_there = bool(contained(anchor.nodes, candidate.things).any())
        negation = _negation_before(ground, candidate, anchor)
        if negation and is_there:
            yield ground.applied(candidate, Among(anchor.terms, True), anchor=anchor, cue=negation)
        is_choice = len(anchor.links) > 1 and is_there
        if is_choice or (ground.cues.asks == Asks.WHETHER and (is_there or anchor.cost < 1)):
            # Seen from B, the last hop runs backwards: that is evidence too.
            uses = tuple(Use(use.sense ^ 1, anchor.span, 0) for use in candidate.uses[-1:])
            yield ground.applied(
                candidate, Among(anchor.terms), uses=uses, anchor=anchor, cost=-0.5
            )


def _of_class(ground: Ground, candidate: Candidate, anchor: Anchor) -> Iterator[Candidate]:
    if any(isinstance(op, IsA) and not op.negated for op in candidate.query.operations[-1:]):
        return
    yield ground.applied(candidate, IsA(anchor.terms[0]), anchor=anchor)
    if negation := _negation_before(ground, candidate, anchor):
        yield ground.applied(candidate, IsA(anchor.terms[0], True), anchor=anchor, cue=negation)


def _tied(
    ground: Ground, candidate: Candidate, anchor: Anchor, option: Option
) -> Iterator[Candidate]:
    path = (ground.step(option).flipped(),)
    # "Female" says which relation it means, whatever the rest of the question is about.
    uses = () if anchor.is_implied else (option.use,)
    is_repeated = any(use.sense >> 1 == option.use.sense >> 1 for use in candidate.uses)
    is_test = ground.cues.asks == Asks.WHETHER and "and" not in ground.evidence.question.words
    if Has(path, anchor.terms) in candidate.query.operations or (is_repeated and is_test):
        return
    # The entity itself may say which relation is meant, where no word does.
    cost = 0.3
    if uses:
        by_words = min(float(ground.evidence.affinity(anchor.span, 0)[option.use.sense]), 0.5)
        cost -= max(ground.share(anchor, option.use.sense) - 1.2 - by_words, 0) * (
            anchor.links[0].score < 1.2
        )
    yield ground.applied(candidate, Has(path, anchor.terms), uses=uses, anchor=anchor, cost=cost)
    negation = _negation_before(ground, candidate, anchor)
    if negation and not negation & ground.cues.exceptions:
        has_not = Has(path, anchor.terms, negated=True)
        yield ground.applied(candidate, has_not, uses=uses, anchor=anchor, cue=negation)


def _tied_in_two_steps(
    ground: Ground, candidate: Candidate, loose: list[Anchor]
) -> Iterator[Candidate]:
    """ "Born in Spain", where the graph has the town of birth, and the town's country."""
    steps = ground.steps_from(candidate.things)
    wanted = {id(anchor) for anchor in loose}
    for near in ground.likeliest(steps[steps % 2 == 0], None, ANYWHERE, 3):
        for anchor, far_steps in ground.steps_reaching(
            ground.edges.follow(candidate.things, near.step)
        ):
            if id(anchor) in wanted:
                for far in ground.likeliest(far_steps, anchor.span, 0, 1):
                    has = Has((ground.step(near), ground.step(far).flipped()), anchor.terms)
                    back = Use(near.use.sense ^ 1, anchor.span, 1)
                    uses = (near.use,) if anchor.is_implied else (far.use, back)
                    yield ground.applied(candidate, has, uses=uses, anchor=anchor, cost=0.5)
