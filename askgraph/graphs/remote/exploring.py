"""Queries that sample the edges around entities and sets, at a bounded cost.

The search needs to know which steps exist and which sets meet, not every edge. So besides some
plain rows, a query asks for one *witness* of each relation and of each combination of ties. The
answers never come from these samples.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from askgraph.graphs.base import Table
from askgraph.graphs.remote.neighbourhood import Fan, Neighbourhood
from askgraph.graphs.remote.results import Row
from askgraph.graphs.remote.writing import Writer, limited, union
from askgraph.query.dialects import DBO, DBPEDIA, OWL, PQ, PS, WDT, WIKIBASE, WIKIDATA, P
from askgraph.query.model import Step, Term

# The limits on rows sent back add up to less than Virtuoso's 10,000 for any one query.
_ENTITY_ROWS = 2000
_WITNESS_ROWS = 3000
_TIE_ROWS = 300
_MEMBER_ROWS = 1200
_STATEMENT_ROWS = 2000
_FAN_ROWS = 60
_COMBINATIONS = 400
# These limit what the server reads.
_INCOMING_SCANNED = 5000
_INCOMING_SCANNED_BY_VIRTUOSO = 100_000
_MEMBERS_READ = 25
MEMBERS_SUMMARISED = 200
_MEMBERS_CROSSED = 6000
_NEIGHBOURS_TYPED = 300
_TYPES_CLIMBED = 50
_NO_CLASS = NamedNode(OWL + "Nothing")
PAGE_LINKS = (DBO + "wikiPageWikiLink", DBO + "wikiPageExternalLink")


class Group(NamedTuple):
    """A set of things: a whole fan, or else just these members."""

    members: Sequence[Term]
    fan: Fan | None = None
    holds_statements: bool = False


class Exploration:
    """Add what to look at, send `sparql()`, and `read` the reply into the neighbourhood."""

    def __init__(self, writer: Writer, seen: Neighbourhood) -> None:
        self.writer, self.seen, self.dialect = writer, seen, writer.dialect
        self._groups: Sequence[Group] = ()
        self._parts: list[tuple[str, Callable[[list[Row]], None]]] = []

    def sparql(self) -> str:
        parts = (f"{part} BIND({n} AS ?part)" for n, (part, _) in enumerate(self._parts))
        return self.writer.with_prefixes(f"SELECT * WHERE {{\n{union(parts)}\n}}")

    def read(self, table: Table) -> None:
        rows = defaultdict(list)
        for row in table.named_rows():
            rows[int(row["part"].value)].append(row)
        for number, (_, reader) in enumerate(self._parts):
            reader(rows[number])

    def _add(self, pattern: str, reader: Callable[[list[Row]], None]) -> None:
        self._parts.append((pattern, reader))

    def add_entities(self, entities: Sequence[Term]) -> None:
        """Every step from and into each entity, and the edges between them."""
        outgoing = f"{self.writer.values('?s', entities)} ?s ?p ?o ."
        self._add(limited(outgoing + self._facts(WDT), _ENTITY_ROWS), self._read_edges)
        ties = f"{outgoing} FILTER(?o IN ({self._listed(entities)})) {self._facts(WDT)}"
        self._add(limited(ties, _TIE_ROWS), self._read_edges)
        self._add(
            self._witnesses("?s", "?s ?p ?far", self.writer.values("?s", entities), WDT, P),
            lambda rows: self._read_fans(rows, inverse=False),
        )
        # Virtuoso reads one relation after another, so a small sample would show too few of them.
        scanned = _INCOMING_SCANNED_BY_VIRTUOSO if self._is_virtuoso else _INCOMING_SCANNED
        samples = union(
            limited(
                f"?far ?p {name} . {self._not_page_links()}", scanned, f"({name} AS ?s) ?p ?far"
            )
            for name in map(self.writer.term, entities)
        )
        self._add(
            self._witnesses("?s", "", samples),
            lambda rows: self._read_fans(rows, inverse=True, scanned=scanned),
        )

    def add_fan(self, fan: Fan) -> None:
        """Try one step directly, in case the sample of a hub misses it."""

        def read(rows: list[Row]) -> None:
            for row in rows:
                self.seen.add(fan, row["s"])
            if len(rows) < _FAN_ROWS:
                self.seen.partial.pop(fan, None)
            else:
                self.seen.partial[fan] = None

        self._add(limited(self._fan(fan), _FAN_ROWS), read)

    def add_groups(self, groups: Sequence[Group], others: Sequence[Term]) -> None:
        """The steps that each group can take, and how its members are tied to `others`."""
        self._groups = groups
        things = [n for n, group in enumerate(groups) if not group.holds_statements]
        statements = [n for n, group in enumerate(groups) if group.holds_statements]
        for number in statements:
            members, rows = self._sample([number], MEMBERS_SUMMARISED), _STATEMENT_ROWS
            contents = f"{members} ?s ?p ?o . {self._facts(PS, PQ)}"
            self._add(limited(contents, rows // len(statements)), self._read_edges)
        if statements:
            owners = f"{self._sample(statements, MEMBERS_SUMMARISED)} ?o ?p ?s ."
            self._add(limited(owners, _STATEMENT_ROWS // 4), self._read_reversed)
        for number in things:
            if (fan := groups[number].fan) and self.seen.size(fan) < _FAN_ROWS:
                self.add_fan(fan)
            edges = f"{self._sample([number], _MEMBERS_READ)} ?s ?p ?o . {self._facts(WDT)}"
            self._add(limited(edges, _MEMBER_ROWS // len(things)), self._read_edges)
        fans = sum(group.fan is not None for group in groups)
        if others:
            self._add_ties(range(len(groups)), _MEMBERS_CROSSED // max(fans, 3), others)
        if things:
            members = self._sample(things, MEMBERS_SUMMARISED)
            self._add(self._witnesses("?g", "?s ?p ?far", members, WDT), self._read_steps)
            samples = union(
                limited(
                    f"{self._sample([number], MEMBERS_SUMMARISED)} ?far ?p ?s ."
                    + self._not_page_links(),
                    _INCOMING_SCANNED // 2,
                )
                for number in things
            )
            self._add(self._witnesses("?g", "", samples), lambda r: self._read_steps(r, True))

    def add_second_hop_types(self, classes: Sequence[Term]) -> None:
        """For each step from a group, a neighbour in each of the classes. It saves a round trip."""
        instance_of = Step(self.dialect.instance_of)
        things = [n for n, group in enumerate(self._groups) if not group.holds_statements]

        def read(rows: list[Row], inverse: bool) -> None:
            for row in (row for row in rows if "member" in row and "o" in row):
                self._join_group(row, row["member"])
                self.seen.add(Fan(row["member"], Step(row["p"].value, inverse)), row["o"])
                self.seen.add(Fan(row["o"], instance_of), row["class"])

        kind = self.writer.iri(instance_of.relation)
        for inverse, edge in ((False, "?s ?p ?far ."), (True, "?far ?p ?s .")) if things else ():
            edge += self._facts(WDT)
            neighbours = union(
                limited(f"{self._sample([number], _MEMBERS_READ)} {edge}", _NEIGHBOURS_TYPED)
                for number in things
            )
            self._add(
                "{ SELECT ?g ?p ?class (SAMPLE(?s) AS ?member) (SAMPLE(?far) AS ?o) WHERE {"
                f" {{ {neighbours} }} OPTIONAL {{ ?far {kind} ?class }}"
                f" FILTER(?class IN ({self._listed([*classes, _NO_CLASS])})) }}"
                f" GROUP BY ?g ?p ?class LIMIT {_TIE_ROWS // 2} }}",
                partial(read, inverse=inverse),
            )

    def add_ancestors(self, entities: Sequence[Term], classes: Sequence[Term]) -> None:
        """Which of the classes lie above the types of the entities and of the groups' members.

        The tree is climbed from the types, as a broad class has millions of things below it.
        """
        iri, subclass_of = self.writer.iri, Step(self.dialect.subclass_of)
        things = [n for n, group in enumerate(self._groups) if not group.holds_statements]
        sources = [self._sample(things, MEMBERS_SUMMARISED)] if things else []
        sources += [limited(self.writer.values("?s", entities), len(entities))] if entities else []
        typed = f"{{ {union(sources)} }} ?s {iri(self.dialect.instance_of)} ?type"
        types = (
            f"{{ SELECT ?type WHERE {{ {typed} }}"
            f" GROUP BY ?type ORDER BY DESC(COUNT(*)) LIMIT {_TYPES_CLIMBED} }}"
        )
        # In OPTIONAL, the path cannot be moved ahead of the types.
        path = f"OPTIONAL {{ ?type {iri(subclass_of.relation)}+ ?o }}"
        # Virtuoso fails on a list of one, which it takes for the start of the path.
        above = f"{types} {path} FILTER(?o IN ({self._listed([*classes, _NO_CLASS])}))"

        def read(rows: list[Row]) -> None:
            for row in rows:
                self.seen.add(Fan(row["type"], subclass_of), row["o"])

        if sources:
            self._add(limited(above, _TIE_ROWS, "DISTINCT ?type ?o"), read)

    def _add_ties(self, numbers: Sequence[int], members: int, others: Sequence[Term]) -> None:
        """One member for each combination of ties and types: a French painter who is a woman."""
        wanted = f"?o IN ({self._listed(others)})"
        if self.dialect is not DBPEDIA:  # There, every class of a thing is stated outright.
            wanted += f" || ?p = {self.writer.iri(self.dialect.instance_of)}"
        each = (
            "SELECT ?g ?s (COUNT(*) AS ?count)"
            ' (GROUP_CONCAT(CONCAT(STR(?p), " ", STR(?o)); SEPARATOR=" ") AS ?ties) WHERE {'
            f" {self._sample(numbers, members)} OPTIONAL {{ ?s ?p ?o }} FILTER({wanted})"
            f" {self._not_page_links()} }} GROUP BY ?g ?s"
        )
        self._add(
            f"{{ SELECT ?g ?ties (SAMPLE(?s) AS ?member) WHERE {{ {{ {each} }} }} GROUP BY ?g ?ties"
            f" ORDER BY DESC(MAX(?count)) LIMIT {_COMBINATIONS} }}",
            self._read_ties,
        )

    def _witnesses(self, key: str, edge: str, source: str, *forms: str) -> str:
        """For each key and relation: how many edges there are, and an example."""
        shown = "(SAMPLE(?far) AS ?o) (COUNT(*) AS ?count)"
        if key == "?g":
            shown += " (SAMPLE(?s) AS ?member)"
            shown += " (MIN(?far) AS ?least) (MAX(?far) AS ?most)" if edge else ""
        grouped = f"SELECT {key} ?p {shown} WHERE {{ {{ {source} }} {edge} }} GROUP BY {key} ?p"
        tests = self._facts(*forms) + self._not_identifiers(forms) if edge else ""
        return limited(f"{{ {grouped} }} {tests}", _WITNESS_ROWS // (2 if key == "?g" else 1))

    def _sample(self, numbers: Sequence[int], members: int) -> str:
        """Binds ?s to some members of each of these groups, and ?g to the group's number."""
        patterns, listed = [], []
        for number in numbers:
            group = self._groups[number]
            if group.fan:
                patterns.append(limited(self._fan(group.fan), members, f"({number} AS ?g) ?s"))
            else:
                listed += [f"({number} {self.writer.term(m)})" for m in group.members[:members]]
        if listed:
            # In a subquery, as Virtuoso loses a branch of a UNION that is only VALUES.
            patterns.append(limited(f"VALUES (?g ?s) {{ {' '.join(listed)} }}", len(listed)))
        return f"{{ {union(patterns)} }}"

    def _fan(self, fan: Fan) -> str:
        origin, relation = self.writer.term(fan.origin), self.writer.relation(fan.step.relation)
        return f"?s {relation} {origin} ." if fan.step.inverse else f"{origin} {relation} ?s ."

    def _listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(map(self.writer.term, terms))

    @property
    def _is_virtuoso(self) -> bool:
        return self.writer.endpoint.is_virtuoso

    def _facts(self, *forms: str) -> str:
        """Leaves out names in hundreds of languages, and links between pages."""
        if self.dialect is WIKIDATA:
            tests = (f"STRSTARTS(STR(?p), {Literal(form + 'P')})" for form in forms)
            return f" FILTER({' || '.join(tests)})"
        dialect = self.dialect
        names = self.writer.endpoint.used(*dialect.labels, *dialect.aliases, *dialect.descriptions)
        tests = (f" FILTER(?p != {self.writer.iri(name)})" for name in names)
        return "".join(tests) + self._not_page_links()

    def _not_page_links(self) -> str:
        links = self.writer.endpoint.used(*PAGE_LINKS) if self.dialect is DBPEDIA else ()
        return "".join(f" FILTER(?p != {self.writer.iri(link)})" for link in links)

    def _not_identifiers(self, forms: Sequence[str]) -> str:
        if self.dialect is not WIKIDATA or not self.writer.endpoint.is_public:
            return ""
        kind, external = (self.writer.iri(WIKIBASE + n) for n in ("propertyType", "ExternalId"))
        links = (self.writer.iri(WIKIBASE + ("claim" if f == P else "directClaim")) for f in forms)
        return "".join(
            f" FILTER NOT EXISTS {{ ?property {link} ?p ; {kind} {external} }}" for link in links
        )

    def _join_group(self, row: Row, member: Term) -> None:
        if "g" in row and (fan := self._groups[int(row["g"].value)].fan):
            self.seen.add(fan, member)

    def _read_edges(self, rows: list[Row], inverse: bool = False) -> None:
        for row in rows:
            self._join_group(row, row["s"])
            self.seen.add(Fan(row["s"], Step(row["p"].value, inverse)), row["o"])

    def _read_reversed(self, rows: list[Row]) -> None:
        self._read_edges(rows, inverse=True)

    def _read_fans(self, rows: list[Row], inverse: bool, scanned: int | None = None) -> None:
        rows = [row for row in rows if "o" in row]
        totals: Counter[Term] = Counter()
        for row in rows:
            totals[row["s"]] += int(row["count"].value)
        for row in rows:
            fan = Fan(row["s"], Step(row["p"].value, inverse))
            self.seen.add(fan, row["o"])
            if totals[fan.origin] == scanned or int(row["count"].value) > self.seen.size(fan):
                self.seen.partial[fan] = None

    def _read_steps(self, rows: list[Row], inverse: bool = False) -> None:
        known = [
            self.seen.edge_counts(self.seen.members(group.fan) if group.fan else group.members)
            for group in self._groups
        ]
        for row in rows:
            if "member" not in row or "o" not in row:
                continue
            fan = Fan(row["member"], Step(row["p"].value, inverse))
            if known[int(row["g"].value)][fan.step] >= int(row["count"].value):
                continue
            self._join_group(row, fan.origin)
            # The witness is lent the group's extremes, so that a comparison finds something
            # whenever some member would pass it.
            for column in ("o", "least", "most"):
                if column in row:
                    self.seen.add(fan, row[column])

    def _read_ties(self, rows: list[Row]) -> None:
        for row in rows:
            if "member" not in row or "ties" not in row:
                continue
            self._join_group(row, row["member"])
            words = row["ties"].value.split(" ")
            for relation, other in zip(words[::2], words[1::2], strict=False):
                with suppress(ValueError):
                    self.seen.add(Fan(row["member"], Step(relation)), NamedNode(other))
