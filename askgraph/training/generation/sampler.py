"""Draws facts from a graph: relations about evenly, and well-connected entities most often."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.edges import NO_IDS, Ids, Kind
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walk import Walker
from askgraph.query.dialects import WDT, P, property_form
from askgraph.query.model import Query, Step, Term
from askgraph.training.generation.book import entries, has_phrases
from askgraph.training.generation.text import Dice, require

MOST_RESULTS = 500
_HOUSEKEEPING = re.compile(
    r"Commons|Wiki|property|categor|described|different from|exact match|equivalent|hypernym"
    r"|\d|^[^(]*[^ -~]|\bID\b|\bform of label|image|caption|sub class",
    re.IGNORECASE,
)
# Beyond these, a relation or an entity gains nothing from having more facts.
_ENOUGH_FACTS, _ENOUGH_EDGES = 3000, 200
# In a large vocabulary, the few relations that people ask about would drown among the rest.
_LARGE_VOCABULARY, _BOOK_BONUS = 200, 10
_INVERSE_SHARE = 0.35


class Edge(NamedTuple):
    near: int
    step: Step
    far: int

    def flipped(self) -> "Edge":
        return Edge(self.far, self.step.flipped(), self.near)


StepTest = Callable[[Step, Kind], bool]
"""Says whether a step, which leads to values of that kind, is wanted."""


def any_step(step: Step, kind: Kind) -> bool:
    return True


def _any_known(step: Step, kind: Kind) -> bool:
    """As any test but `any_step`, this keeps plain wording to everyday relations."""
    return True


def to_entity(step: Step, kind: Kind) -> bool:
    return kind == Kind.ENTITY


def to_value(step: Step, kind: Kind) -> bool:
    """Forward to something that can be named. Plain graphs often name things by text."""
    return not step.inverse and kind in (Kind.ENTITY, Kind.TEXT)


def to_measure(step: Step, kind: Kind) -> bool:
    return kind in (Kind.NUMBER, Kind.DATE)


@cache
def with_phrases(key: str) -> StepTest:
    return lambda step, kind: not step.inverse and has_phrases(step.relation, key)


def _is_everyday(relation: str) -> bool:
    """Whether the phrase book can put it in the middle of a longer question."""
    return any(has_phrases(relation, key) for key in ("tag", "wh", "role", "most", "adjective"))


class Sampler:
    def __init__(self, graph: EmbeddedGraph, dice: Dice) -> None:
        self.graph, self.edges, self.dice = graph, graph.edges, dice
        self.walker = Walker(graph.view())
        self.degrees = self.edges.degrees()
        self.is_large = len(self.edges.relations) > _LARGE_VOCABULARY
        self.has_classes = graph.dialect.instance_of in self.edges.relations
        self._groups = np.argsort(self.edges.group_step, kind="stable")
        sizes = np.bincount(self.edges.group_step, minlength=2 * len(self.edges.relations))
        self._first_group = np.concatenate(((0,), sizes.cumsum()))
        self._weights = {
            step: weight for step in range(len(sizes)) if (weight := self._weight(step, sizes))
        }
        self._statement_steps = [
            2 * number
            for number, relation in enumerate(self.edges.relations)
            if property_form(relation) == P and entries(relation)
        ]
        self._sources = cache(self._weigh_sources)
        self._steps = cache(self._weigh_steps)
        self._passes = cache(self._test)
        # The same few large classes are drawn again and again.
        self._evaluate = lru_cache(2000)(self.walker.evaluate)
        self._fans = lru_cache(2000)(self.edges.fans)
        self._kind = cache(self._usual_kind)
        self.term = cache(self._read_term)

    def _weight(self, step_id: int, sizes: NDArray[np.intp]) -> float:
        relation, inverse = self.edges.step(step_id)
        dialect, in_book = self.graph.dialect, bool(entries(relation))
        if (
            property_form(relation) not in (None, WDT)
            or relation in (dialect.instance_of, dialect.subclass_of)
            or (not in_book and _HOUSEKEEPING.search(self.graph.relation(relation).label))
            or (inverse and has_phrases(relation, "symmetric"))
        ):
            return 0
        bonus = _BOOK_BONUS if in_book and self.is_large else 1
        facts = min(int(sizes[step_id & ~1]), _ENOUGH_FACTS)
        return float(facts**0.4 * bonus * (_INVERSE_SHARE if inverse else 1))

    def _groups_of(self, step_id: int) -> NDArray[np.intp]:
        return self._groups[self._first_group[step_id] : self._first_group[step_id + 1]]

    def _usual_kind(self, step_id: int) -> Kind:
        targets = self.edges.targets[self.edges.first_target[self._groups_of(step_id)[:50]]]
        return Kind(int(np.bincount(self.edges.kinds[targets]).argmax()))

    def _weigh_sources(self, step_id: int) -> tuple[list[int], list[float]]:
        groups = self._groups_of(step_id).astype(np.int32)
        nodes = self.edges.first_group.searchsorted(groups, "right") - 1
        weights = np.minimum(self.degrees[nodes], _ENOUGH_EDGES) ** 1.5
        return nodes.tolist(), weights.cumsum().tolist()

    def _weigh_steps(self, test: StepTest) -> tuple[list[int], list[float]]:
        steps = self._options(self._weights, test)
        return steps, list(accumulate(self._weights[step] for step in steps))

    def _test(self, step_id: int, test: StepTest) -> bool:
        from_measure = step_id & 1 and self._kind(step_id ^ 1) in (Kind.NUMBER, Kind.DATE)
        step = self.edges.step(step_id)
        if from_measure or (test is not any_step and has_phrases(step.relation, "alone")):
            return False
        # Most relations give "the ... of X", and little else that reads well.
        is_unfit = test is not any_step or step.inverse
        if is_unfit and self.dice.is_plain and self.is_large and not _is_everyday(step.relation):
            return False
        return test(step, self._kind(step_id))

    def _read_term(self, node: int) -> Term:
        return self.graph.names.terms([node])[0]

    def kind(self, node: int) -> Kind:
        return Kind(self.edges.kinds[node])

    def targets(self, node: int, step: Step) -> Ids:
        return self._fans(node).get(self.edges.step_id(step), NO_IDS)

    def one_of(self, nodes: Ids) -> int:
        """The better connected of two draws."""
        require(len(nodes))
        draws = (int(nodes[self.dice.randrange(len(nodes))]) for _ in range(2))
        return max(draws, key=lambda node: int(self.degrees[node]))

    def along(self, step: Step) -> Edge:
        """Any edge of this step."""
        step_id = self.edges.step_id(step)
        require(step_id >= 0)
        nodes, weights = self._sources(step_id)
        require(nodes)
        (near,) = self.dice.choices(nodes, cum_weights=weights)
        return self._edge(near, step, self.targets(near, step))

    def _edge(self, near: int, step: Step, targets: Ids) -> Edge:
        far = self.one_of(targets)
        require(far != near)
        return Edge(near, step, far)

    def edge(self, test: StepTest = any_step) -> Edge:
        steps, weights = self._steps(test)
        require(steps)
        return self.along(self.edges.step(self.dice.choices(steps, cum_weights=weights)[0]))

    def statement(self) -> Edge:
        """An edge from a subject to one of its Wikidata statements."""
        require(self._statement_steps)
        sizes = [len(self._groups_of(step)) ** 0.6 for step in self._statement_steps]
        return self.along(self.edges.step(self.dice.choices(self._statement_steps, sizes)[0]))

    def _options(self, steps: Iterable[int], test: StepTest) -> list[int]:
        return [step for step in steps if step in self._weights and self._passes(step, test)]

    def can_take(self, node: int, test: StepTest) -> bool:
        return bool(self._options(self._fans(node), test))

    def onward(self, node: int, test: StepTest = any_step, *, besides: str = "") -> Edge:
        """An edge of the node, of any relation but `besides`."""
        fans = self._fans(node)
        test = _any_known if test is any_step and self.dice.is_plain else test
        steps = [s for s in self._options(fans, test) if self.edges.relations[s >> 1] != besides]
        require(steps)
        # Squared, because questions of several parts keep to the most familiar relations.
        (step,) = self.dice.choices(steps, [self._weights[step] ** 2 for step in steps])
        targets = fans[step]
        if self.dice.is_plain and has_phrases(self.edges.relations[step >> 1], "role"):
            # A physicist who once wrote a memoir is not "the autobiographer".
            targets = targets[[self.degrees[targets].argmax()]]
        return self._edge(node, self.edges.step(step), targets)

    def results(self, query: Query, least: int = 1, most: float = MOST_RESULTS) -> Ids:
        found = self._evaluate(query)
        require(least <= len(found) <= most)
        return found
