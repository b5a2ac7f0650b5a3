"""Every query that is one click away from a given one, and has results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal as OneOf

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids
from askgraph.query.dialects import PQ, PS, WDT, P, in_form, property_form
from askgraph.query.model import (
    Among,
    Compare,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    Operation,
    Operator,
    Query,
    Step,
    Term,
    Top,
    leads_to_statement,
)
from askgraph.repair.constraints import narrowing_constraints
from askgraph.repair.outcomes import as_list, stages, yes_no_test

EditKind = OneOf["relation", "hop", "constraint", "head"]
_OPPOSITES: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


def edits(
    query: Query,
    kind: EditKind,
    view: View,
    mentioned: Sequence[Term] = (),
    numbers: Sequence[float] = (),
) -> list[Query]:
    """`mentioned` and `numbers` come from the question, and are offered in constraints."""
    editor = _Editor(query, view)
    match kind:
        case "relation":
            drafts = [*editor.flipped_relations(), *editor.other_relations()]
        case "hop":
            drafts = [*editor.fewer_hops(), *editor.qualifiers(), *editor.more_hops()]
        case "constraint":
            drafts = [*editor.changed_constraints(), *editor.more_constraints(mentioned, numbers)]
        case "head":
            drafts = list(editor.other_heads(mentioned))
    return with_results([draft for draft in dict.fromkeys(drafts) if draft != query], view)


def with_results(queries: Sequence[Query], view: View) -> list[Query]:
    """The queries that lead to something a person can read: not nothing, and not statements."""
    readable = [query for query in queries if _is_readable(query)]
    walked = stages([as_list(query) for query in readable], view)
    return [query for query, sets in zip(readable, walked, strict=True) if len(sets[-1])]


def _is_readable(query: Query) -> bool:
    hops = [op.step for op in query.operations if isinstance(op, Follow)]
    return bool(as_list(query).operations) and not (hops and leads_to_statement(hops[-1]))


class _Editor:
    """Drafts edits of the query's operations. A yes/no query keeps its final test."""

    def __init__(self, query: Query, view: View) -> None:
        self.query, self.view = query, view
        self.operations = as_list(query).operations
        self.stages = stages([as_list(query)], view)[0]
        view.fetch([self.stages[-1]])
        if view.is_sampled:  # Fetching a set's edges also finds more of its members.
            self.stages = stages([as_list(query)], view)[0]

    def _spliced(self, start: int, end: int, *operations: Operation) -> Query:
        old = self.query.operations
        return replace(self.query, operations=(*old[:start], *operations, *old[end:]))

    def _extended(self, *operations: Operation) -> Query:
        return self._spliced(len(self.operations), len(self.operations), *operations)

    def _steps_from(self, things: Ids) -> list[Step]:
        edges, dialect = self.view.edges, self.view.graph.dialect
        steps = map(edges.step, edges.steps_from(things).tolist())
        return [s for s in steps if s.relation in dialect.unions or dialect.is_fact(s.relation)]

    def flipped_relations(self) -> Iterator[Query]:
        for index, operation in enumerate(self.operations):
            if step := _first_step(operation):
                yield self._spliced(index, index + 1, _with_step(operation, step.flipped()))

    def other_relations(self) -> Iterator[Query]:
        if not self.operations:
            yield from self.more_hops()
        for index, operation in enumerate(self.operations):
            old = _first_step(operation)
            for step in self._steps_from(self.stages[index]) if old else ():
                if old and leads_to_statement(old) and leads_to_statement(step):
                    yield self._with_property(old, step)
                elif not leads_to_statement(step):
                    yield self._spliced(index, index + 1, _with_step(operation, step))
                    if isinstance(operation, Follow):
                        # What came after may have made sense only for the wrong relation.
                        yield self._with_tail(index, Follow(step))

    def _with_tail(self, index: int, *operations: Operation) -> Query:
        return replace(self._spliced(index, len(self.operations), *operations), columns=())

    def _with_property(self, old: Step, new: Step) -> Query:
        """A statement is entered and left by the same property, so both ends change together."""
        forms = {in_form(old.relation, form): in_form(new.relation, form) for form in (P, PS)}
        operations = tuple(
            _with_step(op, step._replace(relation=forms[step.relation]))
            if (step := _first_step(op)) and step.relation in forms
            else op
            for op in self.query.operations
        )
        return replace(self.query, operations=operations)

    def fewer_hops(self) -> Iterator[Query]:
        for index, operation in enumerate(self.operations):
            if isinstance(operation, Follow | Instances):
                yield self._spliced(index, index + 1)
                yield self._with_tail(index)

    def more_hops(self) -> Iterator[Query]:
        instances = Step(self.view.graph.dialect.instance_of, inverse=True)
        for step in self._steps_from(self.stages[-1]):
            hop = Instances() if step == instances else Follow(step)
            yield self._with_tail(len(self.operations), hop)

    def qualifiers(self) -> Iterator[Query]:
        """From "the spouse of X" to the start time of that marriage."""
        last = self.operations[-1] if self.operations else None
        if not isinstance(last, Follow) or property_form(last.step.relation) != WDT:
            return
        index = len(self.operations) - 1
        form = PS if last.step.inverse else P
        enter = Follow(last.step._replace(relation=in_form(last.step.relation, form)))
        statements = stages([as_list(self._with_tail(index, enter))], self.view)[0][-1]
        self.view.fetch([statements])
        for step in self._steps_from(statements):
            if property_form(step.relation) == PQ and not step.inverse:
                yield self._with_tail(index, enter, Follow(step))

    def changed_constraints(self) -> Iterator[Query]:
        for index, operation in enumerate(self.operations):
            if not isinstance(operation, Follow | Instances):
                yield self._spliced(index, index + 1)
                yield self._spliced(index, index + 1, _reversed(operation))
        if self.query.columns:
            yield replace(self.query, columns=())

    def more_constraints(
        self, mentioned: Sequence[Term], numbers: Sequence[float]
    ) -> Iterator[Query]:
        things = self.stages[-1]
        steps = [step for step in self._steps_from(things) if not leads_to_statement(step)]
        named = [*self.query.start, *mentioned]
        for constraint in narrowing_constraints(things, steps, self.view, named, numbers):
            yield self._extended(constraint)

    def other_heads(self, mentioned: Sequence[Term]) -> Iterator[Query]:
        listed = as_list(self.query)
        bare = replace(listed, columns=())
        yield listed
        yield replace(bare, head="count")
        tested = yes_no_test(self.query)
        used = set(listed.terms())
        for term in (*mentioned, *(tested.things if tested else ())):
            if term not in used:
                yield replace(bare.then(Among((term,))), head="ask")
        yield replace(bare, head="ask")


def _first_step(operation: Operation) -> Step | None:
    match operation:
        case Follow(step) | Compare(step) | Top(Measure(step)) | Has((step, *_)):
            return step
    return None


def _with_step(operation: Operation, step: Step) -> Operation:
    match operation:
        case Follow() | Compare():
            return replace(operation, step=step)
        case Has(path):
            return replace(operation, path=(step, *path[1:]))
        case Top(Measure() as measure):
            return replace(operation, measure=replace(measure, step=step))
    return operation


def _reversed(constraint: Operation) -> Operation:
    match constraint:
        case Has() | IsA() | Among():
            return replace(constraint, negated=not constraint.negated)
        case Top():
            return replace(constraint, descending=not constraint.descending)
        case Compare(operator=operator) if operator in _OPPOSITES:
            return replace(constraint, operator=_OPPOSITES[operator])
    return constraint
