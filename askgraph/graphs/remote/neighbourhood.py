"""The part of a remote graph that one question has seen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from pyoxigraph import BlankNode, Literal

from askgraph.graphs.edges import EdgeIndex, Ids, Kind, kind_and_value
from askgraph.query.dialects import Dialect
from askgraph.query.model import Step, Term, leads_to_statement

_SPARE_NODES = 1000


class Fan(NamedTuple):
    """Everything that one step leads to from one entity."""

    origin: Term
    step: Step


class Neighbourhood:
    """Node and relation ids only ever grow, so those of an earlier index stay valid."""

    def __init__(self, dialect: Dialect, is_wanted: Callable[[str], bool]) -> None:
        self._unions = dialect.unions
        self._is_wanted = is_wanted
        self._role = cache(self._find_role)
        self._nodes: dict[Term, int] = {}
        self._relations: dict[str, int] = {}
        self._triples: list[tuple[int, int, int]] = []
        self._fans: dict[Term, dict[Step, dict[Term, None]]] = defaultdict(dict)
        self._statements: set[Term] = set()
        self._measures: set[str] = set()
        self.partial: dict[Fan, None] = {}
        """The fans that have more members than were seen."""

    def node(self, term: Term) -> int:
        return self._nodes.setdefault(term, len(self._nodes))

    def terms(self, nodes: Ids) -> list[Term]:
        known = list(self._nodes)
        return [known[node] for node in nodes.tolist()]

    def members(self, fan: Fan) -> Collection[Term]:
        return self._fans[fan.origin].get(fan.step, ())

    def edge_counts(self, terms: Iterable[Term]) -> Counter[Step]:
        counts: Counter[Step] = Counter()
        for term in terms:
            for step, members in self._fans[term].items():
                counts[step] += len(members)
        return counts

    def size(self, fan: Fan) -> int:
        return len(self.members(fan))

    def is_statement(self, term: Term) -> bool:
        return term in self._statements

    def may_measure(self, relation: str) -> bool:
        """False for a relation that was seen, and never with a date or a number."""
        return relation in self._measures or relation not in self._relations

    def add(self, fan: Fan, member: Term) -> None:
        origin, step = fan
        numbers, is_to_statement = self._role(step)
        if not numbers or member in self.members(fan):
            return
        self._fans[origin].setdefault(step, {})[member] = None
        self._fans[member].setdefault(step.flipped(), {})[origin] = None
        subject, value = (member, origin) if step.inverse else (origin, member)
        if isinstance(value, Literal) and kind_and_value(value)[0] != Kind.TEXT:
            self._measures.add(step.relation)
        if is_to_statement:
            self._statements.add(member)
        for number in numbers:
            self._triples.append((self.node(subject), number, self.node(value)))

    def _find_role(self, step: Step) -> tuple[list[int], bool]:
        """The ids of the step's relation and its unions, and whether it leads to a statement."""
        names = [step.relation, *(u for u in self._unions if step.relation in u.split("|"))]
        wanted = names if self._is_wanted(step.relation) else []
        numbers = [self._relations.setdefault(name, len(self._relations)) for name in wanted]
        return numbers, leads_to_statement(step)

    def index(self) -> EdgeIndex:
        triples = np.array(self._triples, np.int32).reshape(-1, 3)
        # Whoever holds this index may be given new ids, which must then lead nowhere.
        terms = chain(self._nodes, repeat(BlankNode(), _SPARE_NODES))
        return EdgeIndex.build(triples, list(self._relations), terms)
