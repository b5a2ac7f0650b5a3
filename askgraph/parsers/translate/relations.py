"""Numbers every step that the decoder may write on one graph."""

import numpy as np

from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.query.dialects import PQ, PS, WDT, P, in_form, property_form
from askgraph.query.model import Step

FORMS = (WDT, P, PS, PQ)


class StepTable:
    """A step's number is its sense, plus a multiple of the senses for a statement's edges."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._senses = 2 * len(vocabulary.predicates)
        has_statements = any(map(property_form, vocabulary.predicates))
        self.count = self._senses * (len(FORMS) if has_statements else 1)
        self.description = vocabulary.sense(Step(vocabulary.description))
        self._known: tuple[object, Ids] = (None, np.empty(0, np.int32))

    def number(self, step: Step) -> int:
        """-1 for a relation that the graph does not have."""
        sense = self.vocabulary.sense(step)
        form = FORMS.index(property_form(step.relation) or WDT)
        return sense + form * self._senses if sense >= 0 else -1

    def step(self, number: int) -> Step:
        form, sense = divmod(number, self._senses)
        relation, inverse = self.vocabulary.step(sense)
        return Step(in_form(relation, FORMS[form]), inverse)

    def rows(self, numbers: Ids) -> Ids:
        """In the vocabulary."""
        return numbers % self._senses >> 1

    def forms(self, numbers: Ids) -> Ids:
        return numbers // self._senses

    def numbers(self, edges: EdgeIndex, steps: Ids) -> Ids:
        """The numbers of some of an edge index's steps."""
        relations, numbers = self._known
        if relations is not edges.relations or len(numbers) != 2 * len(edges.relations):
            every = map(edges.step, range(2 * len(edges.relations)))
            numbers = np.array([self.number(step) for step in every], np.int32)
            self._known = (edges.relations, numbers)
        found = numbers[steps]
        return found[found >= 0]

    def label(self, step: Step) -> str:
        """As a lesson shows it: "^director", "pq:start time"."""
        form, sense = divmod(self.number(step), self._senses)
        prefix = "^" * step.inverse + ("", "p:", "ps:", "pq:")[form]
        return prefix + self.vocabulary.labels[sense >> 1]
