"""Moves that numbers and dates decide: comparisons, superlatives, and further columns."""

from collections.abc import Iterator
from dataclasses import replace

from askgraph.graphs.edges import Kind
from askgraph.linking.cues import Comparison, Ordering
from askgraph.parsers.phrases import ANYWHERE
from askgraph.parsers.search.candidate import Anchor, Candidate, Use
from askgraph.parsers.search.ground import Ground, Option
from askgraph.query.model import (
    Compare,
    Follow,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Operator,
    Step,
    Term,
    Top,
)
from askgraph.query.units import UNIT_WORDS

_MEASURES = 3


def measured(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    cues, things = ground.cues, candidate.things
    if not len(things):
        return
    for comparison in cues.comparisons:
        if not comparison.mask & candidate.taken:
            yield from _compared(ground, candidate, comparison)
    for ordering in cues.orderings:
        if not ordering.mask & candidate.taken and len(things) > ordering.offset:
            yield from _ordered(ground, candidate, ordering)
    if (test := cues.name_test) and not test.mask & candidate.taken and candidate.hops:
        yield ground.applied(candidate, NameMatches(test.text, test.at_start), cue=test.mask)


def _measures(ground: Ground, candidate: Candidate, kind: Kind) -> list[Option]:
    return ground.likeliest(ground.steps_from(candidate.things, (kind,)), None, ANYWHERE, _MEASURES)


def comparisons(
    step: Step, operator: Operator, bounds: tuple[float, ...], is_year: bool
) -> list[Compare]:
    operators: tuple[Operator, ...] = (operator,) if len(bounds) == 1 else (">=", "<=")
    return [Compare(step, *pair, is_year) for pair in zip(operators, bounds, strict=True)]


def anchors_after(ground: Ground, candidate: Candidate, position: int) -> list[Anchor]:
    following = (a for a in ground.anchors if position <= a.span[0] <= position + 4)
    return [a for a in following if candidate.is_free(a) and len(a.links) == 1 and not a.is_implied]


def _compared(ground: Ground, candidate: Candidate, cue: Comparison) -> Iterator[Candidate]:
    for kind, operator in ((Kind.NUMBER, cue.for_numbers), (Kind.DATE, cue.for_dates)):
        if operator is None:
            continue
        for option in _measures(ground, candidate, kind):
            step, uses = ground.step(option), (option.use,)
            if cue.bounds:
                tests = comparisons(step, operator, cue.bounds, kind == Kind.DATE)
                tests = [replace(test, unit=_unit(ground, cue)) for test in tests]
                yield ground.applied(candidate, *tests, uses=uses, cue=cue.mask)
                continue
            others = anchors_after(ground, candidate, cue.end)
            for other in [a for a in others if option.step in ground.own_steps(a)][:2]:
                test = Compare(step, operator, other.terms[0])
                yield ground.applied(candidate, test, uses=uses, anchor=other, cue=cue.mask)


def _unit(ground: Ground, cue: Comparison) -> str:
    words = enumerate(ground.evidence.question.words)
    return " ".join(dict.fromkeys(w for at, w in words if cue.mask >> at & 1 and w in UNIT_WORDS))


def _ordered(ground: Ground, candidate: Candidate, cue: Ordering) -> Iterator[Candidate]:
    if len(candidate.things) < 2 and not candidate.hops:
        return
    own_kind = ground.edges.kinds[candidate.things[0]]
    for kind, descending in ((Kind.NUMBER, cue.grade.numbers), (Kind.DATE, cue.grade.dates)):
        if descending is None:
            continue
        top = Top(None, descending, cue.limit, cue.offset, by_date=kind == Kind.DATE)
        if own_kind == kind:
            yield ground.applied(candidate, top, cue=cue.mask)
        for option in _measures(ground, candidate, kind):
            by_measure = replace(top, measure=Measure(ground.step(option)))
            yield ground.applied(candidate, by_measure, uses=(option.use,), cue=cue.mask)
        if kind == Kind.NUMBER and not cue.grade.measures and own_kind == Kind.ENTITY:
            for measure, uses, anchor in _tallies(ground, candidate):
                by_count = replace(top, measure=measure)
                yield ground.applied(candidate, by_count, uses=uses, anchor=anchor, cue=cue.mask)


def _tallies(
    ground: Ground, candidate: Candidate
) -> Iterator[tuple[Measure, tuple[Use, ...], Anchor | None]]:
    """What could be counted for each thing. "Films per director" counts the hop just taken."""
    query = candidate.query
    match query.operations:
        case (Instances(), Follow(step)) | (Instances(), Follow(step), IsA()):
            yield Measure(step.flipped(), True, query.start[0]), (), None
    steps = ground.steps_from(candidate.things, (Kind.ENTITY,))
    steps = steps[steps >> 1 != ground.walker.instance_of >> 1]
    classes = [a for a in ground.anchors if candidate.is_free(a) and ground.is_class(a)][:1]
    for option in ground.likeliest(steps, None, ANYWHERE, 2):
        for anchor in (None, *classes):
            counted: Term | None = anchor.terms[0] if anchor else None
            yield Measure(ground.step(option), True, counted), (option.use,), anchor


def with_columns(ground: Ground, candidate: Candidate) -> Iterator[Candidate]:
    """The list with a second column: "... and their capitals", "how many ... per director"."""
    cues = ground.cues
    columns: list[tuple[Measure, tuple[Use, ...], Anchor | None, int]] = []
    if cues.per and cues.count and not cues.per & candidate.taken:
        columns += [(*tally, cues.per | cues.count) for tally in _tallies(ground, candidate)]
    if cue := (cues.columns or cues.per) & ~candidate.taken:
        options = ground.likeliest(
            ground.steps_from(candidate.things), None, ANYWHERE, _MEASURES + 1
        )
        columns += [(Measure(ground.step(option)), (option.use,), None, cue) for option in options]
        # "Capitals and their countries": the column goes back along the last hop.
        if candidate.hops > 1 and isinstance(last := candidate.query.operations[-1], Follow):
            columns.append((Measure(last.step.flipped()), (), None, cue))
    for measure, uses, anchor, cue in columns:
        grown = ground.applied(candidate, uses=uses, anchor=anchor, cue=cue)
        yield grown.asking(replace(grown.query, columns=(measure,)))
