"""Moves through Wikidata's statements: past values, and the qualifiers of a fact."""

from collections.abc import Iterator

import numpy as np

from askgraph.graphs.edges import Ids, Kind
from askgraph.linking.cues import Comparison
from askgraph.parsers.phrases import ANYWHERE
from askgraph.parsers.search.candidate import Candidate, Use
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.search.measures import anchors_after
from askgraph.query.dialects import (
    POINT_IN_TIME,
    PQ,
    PS,
    START_TIME,
    WDT,
    P,
    in_form,
    property_form,
)
from askgraph.query.model import (
    Compare,
    During,
    Follow,
    Has,
    Measure,
    Operation,
    Step,
    Top,
    leads_to_statement,
)

_ENTRIES = 4
_VARIANTS = 5
_QUALIFIERS = 2
_BEGINS = tuple(WDT + name for name in ("P580", "P585", "P570"))
_ENDS = tuple(WDT + name for name in ("P582", "P585", "P570"))


def statement_entries(ground: Ground, beginnings: list[Candidate]) -> list[Candidate]:
    """The likeliest sets of statements that are about an entity, or that mention it."""
    entries = []
    for start in sorted(beginnings, key=lambda start: -start.promise)[:8]:
        anchor = start.anchors[0]
        for option in ground.likeliest(ground.own_steps(anchor), anchor.span, 0, 2, direct=False):
            step = ground.step(option)
            if leads_to_statement(step):
                entries.append(ground.applied(start, Follow(step), uses=(option.use,), hops=1))
    return sorted(entries, key=lambda entry: -entry.promise)[:_ENTRIES]


def through_statements(ground: Ground, entry: Candidate) -> Iterator[Candidate]:
    variants = [entry]
    for narrow in (_mentioning, _in_time, _in_order):
        narrowed = [v for old in variants for v in narrow(ground, old) if len(v.things)]
        variants += sorted(narrowed, key=lambda variant: -variant.promise)[:_VARIANTS]
    for variant in variants:
        yield from _exits(ground, variant)


def _mentioning(ground: Ground, statements: Candidate) -> Iterator[Candidate]:
    for anchor, steps in ground.steps_reaching(statements.things):
        if statements.is_free(anchor) and not anchor.is_implied:
            for option in ground.likeliest(steps, anchor.span, 0, 1, direct=False):
                has = Has((ground.step(option).flipped(),), anchor.terms)
                yield ground.applied(statements, has, uses=(option.use,), anchor=anchor, cost=0.0)


def _in_time(ground: Ground, statements: Candidate) -> Iterator[Candidate]:
    for cue in ground.cues.comparisons:
        if cue.for_dates is None or cue.mask & statements.taken:
            continue
        if cue.bounds:
            for operations in _timed(cue, int(cue.bounds[0]), int(cue.bounds[-1]), False):
                yield ground.applied(statements, *operations, cue=cue.mask, cost=0.0)
            continue
        for event in anchors_after(ground, statements, cue.end)[:3]:
            first, last = _year(ground, event.nodes, _BEGINS), _year(ground, event.nodes, _ENDS)
            if first is not None and last is not None:
                for operations in _timed(cue, first, last, True):
                    yield ground.applied(statements, *operations, anchor=event, cue=cue.mask)


def _year(ground: Ground, event: Ids, relations: tuple[str, ...]) -> int | None:
    for relation in relations:
        dates = ground.walker.values(event, Step(relation))[1]
        if len(dates) and ground.edges.kinds[dates[0]] == Kind.DATE:
            return int(np.floor(ground.edges.values[dates[0]]))
    return None


def _timed(cue: Comparison, first: int, last: int, is_event: bool) -> Iterator[list[Operation]]:
    if cue.for_dates == "=":
        yield [During(first, last)]
        return
    assert cue.for_dates is not None
    is_after = cue.for_dates in (">", ">=")
    for step in (Step(START_TIME), Step(POINT_IN_TIME)):
        operator = ">=" if is_after and is_event else cue.for_dates
        test = Compare(step, operator, last if is_after else first, is_year=True)
        yield [test]
        if is_event:
            yield [test, Top(Measure(step), descending=not is_after, by_date=True)]


def _in_order(ground: Ground, statements: Candidate) -> Iterator[Candidate]:
    for cue in ground.cues.orderings:
        if cue.grade.dates is not None and not cue.mask & statements.taken:
            for relation in (START_TIME, POINT_IN_TIME):
                top = Top(Measure(Step(relation)), cue.grade.dates, cue.limit, cue.offset, True)
                yield ground.applied(statements, top, cue=cue.mask, cost=0.0)


def _exits(ground: Ground, statements: Candidate) -> Iterator[Candidate]:
    entrance, *tests = statements.query.operations
    assert isinstance(entrance, Follow)
    used = {entrance.step.flipped(), *(op.path[0] for op in tests if isinstance(op, Has))}
    steps = ground.steps_from(statements.things)
    if property_form(entrance.step.relation) == PQ:
        for option in ground.likeliest(steps[steps % 2 == 1], None, ANYWHERE, 1, direct=False):
            # The sense is that of the fact, which reads from subject to value.
            use = Use(option.use.sense ^ 1, None, ANYWHERE)
            yield from _ends(ground, statements, ground.step(option).relation, used, (use,))
    elif tests:
        yield from _ends(ground, statements, entrance.step.relation, used, ())
    is_qualifier = [
        property_form(ground.edges.relations[step >> 1]) == PQ for step in steps.tolist()
    ]
    for option in ground.likeliest(
        steps[np.array(is_qualifier, bool)], None, ANYWHERE, _QUALIFIERS, False
    ):
        if ground.step(option) not in used:
            yield ground.applied(statements, Follow(ground.step(option)), uses=(option.use,))


def _ends(
    ground: Ground, statements: Candidate, relation: str, used: set[Step], uses: tuple[Use, ...]
) -> Iterator[Candidate]:
    for step in (Step(in_form(relation, PS)), Step(in_form(relation, P), inverse=True)):
        if step not in used:
            yield ground.applied(statements, Follow(step), uses=uses, cost=0.0)
