"""One question's window on an endpoint."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from askgraph.graphs.base import Caption, Match, Table, View
from askgraph.graphs.details import Details, Source, value_sources
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.graphs.embedded import unlabelled
from askgraph.graphs.remote.client import MOST_REQUESTS, Client
from askgraph.graphs.remote.describing import Description, with_limit
from askgraph.graphs.remote.exploring import MEMBERS_SUMMARISED, Exploration, Group
from askgraph.graphs.remote.failures import ServiceError
from askgraph.graphs.remote.finding import Finder
from askgraph.graphs.remote.neighbourhood import Fan, Neighbourhood
from askgraph.graphs.remote.writing import Writer
from askgraph.query.dialects import WDT, in_form
from askgraph.query.model import Query, Step, Term, leads_to_statement

if TYPE_CHECKING:
    from askgraph.graphs.remote.graph import RemoteGraph

_MOST_ENTITIES = 40
_MOST_PROBES = 16
_MOST_GROUPS = 12
_MOST_DESCRIBED = 2000
_KEPT_FOR_ANSWER = 2
"""Requests that exploring may not use up."""


class RemoteView(View):
    graph: "RemoteGraph"
    gaps: list[str]
    is_sampled = True

    def __init__(self, graph: "RemoteGraph", client: Client) -> None:
        self.graph, self.client, self.gaps = graph, client, []
        self._finder = Finder(client, graph.dialect, self._note_gap)
        self._captions = self._finder.captions
        self._details = Details()
        self._annotated: set[Source] = set()
        self._seen = Neighbourhood(graph.dialect, lambda iri: in_form(iri, WDT) in graph.relations)
        self._entities: list[Term] = []
        self._explored: set[Term | Fan] = set()
        self._climbed: set[Term] = set()
        self._index: EdgeIndex | None = None

    @property
    def edges(self) -> EdgeIndex:  # type: ignore[override]
        if self._index is None:
            self._index = self._seen.index()
        return self._index

    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        found = self._finder.look_up(texts)
        self.age = self.client.age
        return found

    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        return self._finder.search(texts)

    def node(self, term: Term) -> int:
        node = self._seen.node(term)
        if self._index is not None and node >= len(self._index.kinds):
            self._index = None
        return node

    def terms(self, nodes: Ids) -> list[Term]:
        return self._seen.terms(nodes)

    def fetch(self, node_sets: Sequence[Ids], likely: Iterable[tuple[Term, Step]] = ()) -> None:
        """The first call is for the question's entities. Later ones go deeper, and may fail."""
        sets = [self.terms(nodes) for nodes in node_sets]
        exploration = Exploration(self._writer(), self._seen)
        if not self._entities:
            entities = _named(term for terms in sets for term in terms)[:_MOST_ENTITIES]
            self._fetch_entities(exploration, entities, likely)
        elif groups := self._new_groups(sets):
            self._fetch_groups(exploration, groups)

    def _fetch_entities(
        self, exploration: Exploration, entities: list[Term], likely: Iterable[tuple[Term, Step]]
    ) -> None:
        if not entities:
            return
        exploration.add_entities(entities)
        incoming = (Fan(term, step) for term, step in likely if step.inverse and term in entities)
        for fan in islice(incoming, _MOST_PROBES):
            exploration.add_fan(fan)
        self._read(exploration, self._select(exploration.sparql()))
        self._entities = entities
        self._explored.update(entities)

    def _new_groups(self, sets: Sequence[Sequence[Term]]) -> list[Group]:
        groups: list[Group] = []
        for terms in sets:
            members, fan = _named(terms), self._fan_within(terms)
            if len(groups) == _MOST_GROUPS or not members:
                continue
            if fan is not None and fan not in self._explored:
                groups.append(Group((), fan, leads_to_statement(fan.step)))
                self._explored.update((fan, *members))
            elif not self._explored.issuperset(members[:MEMBERS_SUMMARISED]):
                groups.append(Group(members, None, self._seen.is_statement(members[0])))
                self._explored.update(members[:MEMBERS_SUMMARISED])
        return groups

    def _fan_within(self, terms: Sequence[Term]) -> Fan | None:
        """The partly seen fan that these terms are, so that the endpoint can list the rest."""
        members, seen = set(terms), self._seen
        fans = (
            fan
            for fan in seen.partial
            if 2 * seen.size(fan) > len(members) and members.issuperset(seen.members(fan))
        )
        return max(fans, key=seen.size, default=None)

    def _fetch_groups(self, exploration: Exploration, groups: Sequence[Group]) -> None:
        if self.client.calls >= MOST_REQUESTS - _KEPT_FOR_ANSWER:
            return
        exploration.add_groups(groups, self._entities)
        if classes := self._entities_that_are(self.graph.dialect.instance_of):
            exploration.add_second_hop_types(classes)
        if classes := self._entities_that_are(self.graph.dialect.subclass_of):
            unclimbed = [entity for entity in self._entities if entity not in self._climbed]
            exploration.add_ancestors(unclimbed, classes)
            self._climbed.update(unclimbed)
        try:
            table = self.client.select(exploration.sparql(), self.client.deadline.share(0.5))
        except ServiceError as failure:
            self._note_gap(f"Only the simplest readings could be tried. {failure}")
        else:
            self._read(exploration, table)

    def _entities_that_are(self, relation: str) -> list[Term]:
        """The question's entities that are some thing's value of this relation."""
        step = Step(relation, inverse=True)
        return [entity for entity in self._entities if self._seen.size(Fan(entity, step))]

    def _read(self, exploration: Exploration, table: Table) -> None:
        if not table.complete:
            self._note_gap("The endpoint's row limit hid some of the graph's edges.")
        exploration.read(table)
        self._index = None

    def captions(self, terms: Iterable[Term]) -> Mapping[Term, Caption]:
        terms = list(terms)
        missing = [term for term in _named(terms) if term not in self._captions]
        if missing and self.client.calls < MOST_REQUESTS - _KEPT_FOR_ANSWER:
            self._describe(missing, ())
        return {term: self._captions.get(term) or unlabelled(term) for term in terms}

    def details(self, entities: Sequence[Term], sources: Sequence[Source]) -> Details:
        missing = [entity for entity in entities if entity not in self._details.facts]
        self._describe(missing, [source for source in sources if source not in self._annotated])
        return self._details

    def _describe(self, entities: Sequence[Term], sources: Sequence[Source]) -> None:
        description = Description(self._writer())
        description.add_entities(sorted(entities[:_MOST_DESCRIBED], key=str))
        description.add_sources(sources)
        if description.branches:
            table = self.client.select(description.sparql())
            description.read(table, self._captions, self._details)
            self._annotated.update(sources)

    def answer(self, query: Query, sparql: str, max_rows: int) -> Table:
        if query.head != "list" or query.has_order:
            table = self.run(sparql, max_rows)
            if query.head == "count" and not (table.rows and table.complete):
                raise ServiceError("The endpoint stopped before it had finished counting.")
            return table
        sources = [s for s in value_sources(query) if self._seen.may_measure(s.step.relation)]
        description = Description(self._writer())
        description.add_answers(query, max_rows + 1)
        description.add_sources(sources)
        table = self._select(description.sparql())
        answers = description.read(table, self._captions, self._details)
        self._annotated.update(sources)
        rows = tuple((answer,) for answer in answers)
        return _cut(Table(("answer",), rows, table.complete), max_rows)

    def run(self, sparql: str, max_rows: int) -> Table:
        return _cut(self._select(with_limit(sparql, max_rows + 1)), max_rows)

    def _select(self, sparql: str) -> Table:
        """For a reply that the answer rests on, and that therefore dates it."""
        table = self.client.select(sparql)
        self.age = self.client.age
        return table

    def _writer(self) -> Writer:
        return Writer(self.graph.dialect, self.client.endpoint)

    def _note_gap(self, gap: str) -> None:
        if gap not in self.gaps:
            self.gaps.append(gap)


def _named(terms: Iterable[Term]) -> list[Term]:
    """Those that a query can ask about."""
    return [term for term in dict.fromkeys(terms) if isinstance(term, NamedNode)]


def _cut(table: Table, max_rows: int) -> Table:
    complete = table.complete and len(table.rows) <= max_rows
    return Table(table.columns, table.rows[:max_rows], complete)
