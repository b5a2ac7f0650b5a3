"""The constraints that would keep some of a set of things, and not all."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import NamedNode

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids, Kind, contained
from askgraph.graphs.walk import Walker
from askgraph.query.model import (
    Among,
    Compare,
    Has,
    IsA,
    Measure,
    Operation,
    Operator,
    Step,
    Term,
    Top,
)

# Constraints are drawn from a sample of a large set; a hub has millions of edges.
_THINGS_SAMPLED = 2000
_VALUES_A_THING = 50
_COMMON_VALUES = 6
_COMPARISONS: tuple[Operator, ...] = (">", "<", "=")


def narrowing_constraints(
    things: Ids, steps: Sequence[Step], view: View, named: Sequence[Term], numbers: Sequence[float]
) -> list[Operation]:
    """Tests each step against the `named` entities, the `numbers`, and its commonest values."""
    if len(things) < 2:
        return []
    walker = Walker(view)
    sample = things[:: -(-len(things) // _THINGS_SAMPLED)]
    drafts: list[Operation] = [Among((term,), negated=True) for term in named]
    drafts += [IsA(term, negated) for term in named for negated in (False, True)]
    for step in steps:
        values = view.edges.pairs(sample, view.edges.step_id(step), _VALUES_A_THING)[1]
        drafts += _value_tests(step, values, walker, walker.nodes(named))
        drafts += _order_tests(step, view.edges.kinds[values], numbers)
    return [
        constraint
        for constraint in dict.fromkeys(drafts)
        if 0 < len(walker.apply(sample, constraint)) < len(sample)
    ]


def _value_tests(step: Step, values: Ids, walker: Walker, named: Ids) -> Iterator[Operation]:
    entities, counts = np.unique(
        values[walker.edges.kinds[values] == Kind.ENTITY], return_counts=True
    )
    is_named = contained(entities, named)
    # One thing's own value is no way to choose among many.
    common = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    common = common[counts[common] > (len(entities) > _COMMON_VALUES)]
    is_class = walker.edges.step_id(step) == walker.instance_of
    for nodes, negations in ((entities[is_named], (False, True)), (entities[common], (False,))):
        for term in walker.view.terms(nodes) if len(nodes) else ():
            for negated in negations if isinstance(term, NamedNode) else ():
                yield IsA(term, negated) if is_class else Has((step,), (term,), negated)


def _order_tests(
    step: Step, kinds: NDArray[np.int8], numbers: Sequence[float]
) -> Iterator[Operation]:
    for kind in (Kind.DATE, Kind.NUMBER):
        if kind in kinds:
            is_date = kind == Kind.DATE
            for descending in (True, False):
                yield Top(Measure(step), descending, by_date=is_date)
            for number in numbers:
                yield from (Compare(step, sign, number, is_date) for sign in _COMPARISONS)
