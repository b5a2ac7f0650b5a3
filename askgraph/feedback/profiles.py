"""The type of an entity, as slots see it: its classes, and which relations it has."""

from collections.abc import Iterable, Sequence

import numpy as np
from pyoxigraph import NamedNode

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids
from askgraph.query.model import Step, Term

_MOST_CLASSES = 12


def to_step(text: str) -> Step:
    """Reads a step as `Slot.steps` writes it."""
    return Step(text.removeprefix("^"), text.startswith("^"))


def from_step(step: Step) -> str:
    return "^" * step.inverse + step.relation


class Profiles:
    """Costs an endpoint one round trip, or none if it has sent these entities' edges already."""

    def __init__(self, view: View, entities: Iterable[Term]) -> None:
        self._view = view
        nodes = {entity: view.node(entity) for entity in entities}
        known = {entity: node for entity, node in nodes.items() if node is not None}
        if known:
            view.fetch([np.array([node], np.int32) for node in known.values()])
        self._edges = view.edges
        self._classes: dict[Term, tuple[str, ...]] = {}
        self._fans = {entity: self._edges.fans(node) for entity, node in known.items()}

    def _targets(self, entity: Term, step: Step) -> Ids | None:
        return self._fans.get(entity, {}).get(self._edges.step_id(step))

    def has(self, entity: Term, step: str) -> bool:
        return self._targets(entity, to_step(step)) is not None

    def steps(self, entity: Term, relations: Sequence[str]) -> tuple[str, ...]:
        """Those of the relations that the entity has, in either direction."""
        dialect = self._view.graph.dialect
        # Nearly everything has a class, so having one says nothing.
        steps = (way + relation for relation in relations for way in ("", "^"))
        return tuple(s for s in steps if s != dialect.instance_of and self.has(entity, s))

    def classes(self, entity: Term) -> tuple[str, ...]:
        if entity not in self._classes:
            found = self._targets(entity, Step(self._view.graph.dialect.instance_of))
            terms = [] if found is None else self._view.terms(found[:_MOST_CLASSES])
            self._classes[entity] = tuple(t.value for t in terms if isinstance(t, NamedNode))
        return self._classes[entity]

    def renown(self, entity: Term) -> int:
        """How many edges it has."""
        return sum(map(len, self._fans.get(entity, {}).values()))
