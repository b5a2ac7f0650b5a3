"""The part of a remote graph that one question has seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from pyoxigraph import BlankNode, Literal

from askgraph.graphs.edges import EdgeIndex, Ids, Kind, kind_and_value
from askgraph.query.dialects import Dialect
from askgraph.query.model import Step, Term, leads_to_statement

_SPARE_NODES = 2000


class Fan(NamedTuple):
    """Everything that one step leads to from one entity."""

    origin: Term
    step: Step


class Neighbourhood:
    """Node and relation ids only ever grow, so those of an earlier index stay valid."""

    def __init__(self, dialect: Dialect, is_wanted: Callable[[str], bool]) -> None:
        self._unions = dialect.unions
        self._is_wanted = is_wanted
        self._nodes: dict[Term, int] = {}
        self._relations: dict[str, int] = {}
        self._triples: list[tuple[int, int, int]] = []
        self._fans: dict[Fan, dict[Term, None]] = defaultdict(dict)
        self._statements: set[Term] = set()
        self._measures: set[str] = set()
        self.partial: dict[Fan, None] = {}
        """The fans that have more members than were seen."""

    def node(self, term: Term) -> int:
        return self._nodes.setdefault(term, len(self._nodes))

    def terms(self, nodes: Ids) -> list[Term]:
        known = list(self._nodes)
        return [known[node] for node in nodes.tolist()]

    def members(self, fan: Fan) -> Iterable[Term]:
        return self._fans.get(fan, {}).keys()

    def size(self, fan: Fan) -> int:
        return len(self._fans.get(fan, ()))

    def is_statement(self, term: Term) -> bool:
        return term in self._statements

    def may_measure(self, relation: str) -> bool:
        """False for a relation that was seen, and never with a date or a number."""
        return relation in self._measures or relation not in self._relations

    def add(self, fan: Fan, member: Term) -> None:
        relation = fan.step.relation
        if member in self._fans.get(fan, ()) or not self._is_wanted(relation):
            return
        self._fans[fan][member] = None
        self._fans[Fan(member, fan.step.flipped())][fan.origin] = None
        subject, value = (member, fan.origin) if fan.step.inverse else (fan.origin, member)
        if isinstance(value, Literal) and kind_and_value(value)[0] != Kind.TEXT:
            self._measures.add(relation)
        if leads_to_statement(fan.step):
            self._statements.add(member)
        for name in (relation, *(union for union in self._unions if relation in union.split("|"))):
            number = self._relations.setdefault(name, len(self._relations))
            self._triples.append((self.node(subject), number, self.node(value)))

    def index(self) -> EdgeIndex:
        triples = np.array(self._triples, np.int32).reshape(-1, 3)
        # Whoever holds this index may be given new ids, which must then lead nowhere.
        terms = chain(self._nodes, repeat(BlankNode(), _SPARE_NODES))
        return EdgeIndex.build(triples, list(self._relations), terms)
