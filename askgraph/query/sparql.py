"""Prints a query as portable SPARQL 1.1. Nothing else writes IRIs or literals."""

import re
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from askgraph.query.dialects import (
    END_TIME,
    POINT_IN_TIME,
    START_TIME,
    WIKIBASE,
    XSD,
    Dialect,
)
from askgraph.query.model import (
    Among,
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Operation,
    Query,
    Step,
    Term,
    Top,
    leads_to_statement,
)

_SAFE_LOCAL_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_ANSWER = "?answer"


class Speller:
    """Writes terms, and remembers which prefixes they used."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._used: dict[str, str] = {}

    def iri(self, iri: str) -> str:
        for prefix, namespace in self.dialect.prefixes.items():
            if iri.startswith(namespace) and _SAFE_LOCAL_NAME.fullmatch(iri, len(namespace)):
                self._used[prefix] = namespace
                return f"{prefix}:{iri[len(namespace) :]}"
        return str(NamedNode(iri))

    def term(self, term: Term) -> str:
        if isinstance(term, NamedNode):
            return self.iri(term.value)
        if not isinstance(term, Literal):
            raise ValueError("A query cannot name a blank node.")
        if term.language or term.datatype.value == XSD + "string":
            return str(term)
        return f"{Literal(term.value)}^^{self.iri(term.datatype.value)}"

    def relation(self, relation: str) -> str:
        return "|".join(map(self.iri, relation.split("|")))

    def with_prefixes(self, body: str) -> str:
        declared = (f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in sorted(self._used.items()))
        return "".join(declared) + body


def to_sparql(query: Query, dialect: Dialect) -> str:
    """A self-contained query whose first column is the answers.

    >>> from askgraph.query.dialects import DBO, DBPEDIA, DBR
    >>> city = NamedNode(DBR + "Washington,_D.C.")
    >>> print(to_sparql(Query((city,), (Follow(Step(DBO + "mayor")),)), DBPEDIA))
    PREFIX dbo: <http://dbpedia.org/ontology/>
    SELECT DISTINCT ?answer WHERE {
      <http://dbpedia.org/resource/Washington,_D.C.> dbo:mayor ?answer .
    }
    """
    return _Printer(query, dialect).text()


class _Printer:
    """Adds the lines of one operation after another, about `self.thing`."""

    def __init__(self, query: Query, dialect: Dialect) -> None:
        self.query, self.dialect = query, dialect
        self.spell = Speller(dialect)
        self.lines: list[str] = []
        self.counts: dict[str, int] = {}
        self.moves_left = sum(isinstance(op, Follow | Instances) for op in query.operations)
        self.thing = ""
        self.ordering = ""

    def text(self) -> str:
        query, operations = self.query, self.query.operations
        if len(query.start) == 1 and operations and isinstance(operations[0], Follow | Instances):
            self.thing = self.spell.term(query.start[0])
        else:
            self.thing = self._next_thing("item")
            self.lines.append(self._values(self.thing, query.start))
        for operation in operations:
            self._close_ordering()
            self._add(operation)
        if query.head != "list" or query.columns:
            self._close_ordering()
        return self.spell.with_prefixes("\n".join(self._head()))

    def _head(self) -> list[str]:
        if self.query.head == "ask":
            return self._block("ASK")
        if self.query.head == "count":
            return self._block(f"SELECT (COUNT(DISTINCT {_ANSWER}) AS ?count) WHERE")
        if self.ordering:
            return self._ordered_block()
        shown, grouped, tallies = [_ANSWER], [_ANSWER], []
        for column in self.query.columns:
            value, lines = self._measure(column)
            self.lines.append(f"OPTIONAL {{ {' '.join(lines)} }}")
            if column.count:
                tallies.append(self._variable("count"))
                shown.append(f"(COUNT(DISTINCT {value}) AS {tallies[-1]})")
            else:
                shown.append(value)
                grouped.append(value)
        if not tallies:
            return self._block(f"SELECT DISTINCT {' '.join(shown)} WHERE")
        ending = f"GROUP BY {' '.join(grouped)} ORDER BY DESC({tallies[0]})"
        return [*self._block(f"SELECT {' '.join(shown)} WHERE"), ending]

    def _block(self, opening: str) -> list[str]:
        return [f"{opening} {{", *(f"  {line}" for line in self.lines), "}"]

    def _ordered_block(self) -> list[str]:
        return [*self._block(f"SELECT {self.thing} WHERE"), self.ordering]

    def _close_ordering(self) -> None:
        """Whatever follows a LIMIT needs it in a subquery."""
        if self.ordering:
            self.lines = ["{", *(f"  {line}" for line in self._ordered_block()), "}"]
            self.ordering = ""

    def _variable(self, name: str) -> str:
        self.counts[name] = number = self.counts.get(name, 0) + 1
        return f"?{name}{number if number > 1 else ''}"

    def _next_thing(self, name: str) -> str:
        return self._variable(name) if self.moves_left else _ANSWER

    def _values(self, variable: str, terms: tuple[Term, ...]) -> str:
        return f"VALUES {variable} {{ {' '.join(map(self.spell.term, terms))} }}"

    def _edge(self, source: str, step: Step, target: str) -> str:
        subject, value = (target, source) if step.inverse else (source, target)
        return f"{subject} {self.spell.relation(step.relation)} {value} ."

    def _instance(self, thing: str, cls: Term | str) -> str:
        kind, parent = map(self.spell.iri, (self.dialect.instance_of, self.dialect.subclass_of))
        name = cls if isinstance(cls, str) else self.spell.term(cls)
        return f"{thing} {kind}/{parent}* {name} ."

    def _is_a(self, thing: str, cls: Term, negated: bool = False) -> str:
        # As a filter, the class tree is walked up from each thing, not down from a vast class.
        return f"FILTER {'NOT ' * negated}EXISTS {{ {self._instance(thing, cls)} }}"

    def _add(self, operation: Operation) -> None:
        thing, lines = self.thing, self.lines
        match operation:
            case Follow(step):
                self._follow(step)
            case Instances():
                self.moves_left -= 1
                self.thing = self._next_thing("item")
                lines.append(self._instance(self.thing, thing))
            case Has(path, targets, negated):
                self._has(path, targets, negated)
            case IsA(cls, negated):
                lines.append(self._is_a(thing, cls, negated))
            case Among(things, negated):
                listed = ", ".join(map(self.spell.term, things))
                lines.append(f"FILTER({thing} {'NOT ' * negated}IN ({listed}))")
            case Compare():
                self._compare(operation)
            case During(first_year, last_year):
                self._during(first_year, last_year)
            case NameMatches(text, at_start):
                name, test = self._variable("name"), "STRSTARTS" if at_start else "CONTAINS"
                lines.append(self._edge(thing, Step(self.dialect.labels[0]), name))
                lines.append(f"FILTER({test}(LCASE(STR({name})), {Literal(text.lower())}))")
                lines.append(_in_english(name))
            case Top():
                self._top(operation)

    def _follow(self, step: Step) -> None:
        to_statement = leads_to_statement(step)
        self.moves_left -= 1
        source, self.thing = self.thing, self._next_thing("statement" if to_statement else "item")
        self.lines.append(self._edge(source, step, self.thing))
        if to_statement:
            rank, deprecated = (self.spell.iri(WIKIBASE + n) for n in ("rank", "DeprecatedRank"))
            self.lines.append(f"FILTER NOT EXISTS {{ {self.thing} {rank} {deprecated} }}")
        if step.relation.partition("|")[0] in self.dialect.descriptions:
            self.lines.append(_in_english(self.thing))

    def _has(self, path: tuple[Step, ...], targets: tuple[Term, ...], negated: bool) -> None:
        stops = [self.thing, *(self._variable("via") for _ in path[1:])]
        stops.append(self.spell.term(targets[0]) if len(targets) == 1 else self._variable("either"))
        lines = [self._edge(stops[i], step, stops[i + 1]) for i, step in enumerate(path)]
        if len(targets) > 1:
            lines.append(f"FILTER({stops[-1]} IN ({', '.join(map(self.spell.term, targets))}))")
        if negated:
            lines = [f"FILTER NOT EXISTS {{ {' '.join(lines)} }}"]
        self.lines += lines

    def _measure(self, measure: Measure) -> tuple[str, list[str]]:
        value = self._variable("value")
        lines = [self._edge(self.thing, measure.step, value)]
        if measure.of_class is not None:
            lines.append(self._is_a(value, measure.of_class))
        return value, lines

    def _ordinal(self, thing: str, step: Step) -> str:
        """Add the thing's value for sorting and comparing, and return its expression."""
        value = self._variable("value")
        self.lines.append(self._edge(thing, step, value))
        return value

    def _compare(self, compare: Compare) -> None:
        value, bound = self._ordinal(self.thing, compare.step), compare.bound
        if isinstance(bound, int | float):
            other = format(Decimal(repr(bound)).normalize(), "f")
            value = f"YEAR({value})" if compare.is_year else value
        else:
            other = self._ordinal(self.spell.term(bound), compare.step)
        self.lines.append(f"FILTER({value} {compare.operator} {other})")

    def _during(self, first_year: int, last_year: int) -> None:
        start, end, point = map(self._variable, ("start", "end", "point"))
        for relation, variable in ((START_TIME, start), (END_TIME, end), (POINT_IN_TIME, point)):
            self.lines.append(f"OPTIONAL {{ {self._edge(self.thing, Step(relation), variable)} }}")
        self.lines += [
            f"FILTER(YEAR(COALESCE({start}, {point})) <= {last_year})",
            f"FILTER(COALESCE(YEAR(COALESCE({end}, {point})), {first_year}) >= {first_year})",
        ]

    def _top(self, top: Top) -> None:
        if top.measure is not None and top.measure.count:
            value, lines = self._measure(top.measure)
            self.lines += lines
            key = f"COUNT(DISTINCT {value})"
        else:
            value = self._ordinal(self.thing, top.measure.step) if top.measure else self.thing
            # Dates and numbers do not sort together, and unknown values are not literals.
            year = f"YEAR({value})" if top.by_date else value
            self.lines.append(f"FILTER(isNumeric({year}))")
            key = f"{'MAX' if top.descending else 'MIN'}({value})"
        self.ordering = (
            f"GROUP BY {self.thing} ORDER BY {'DESC' if top.descending else 'ASC'}({key})"
            f" LIMIT {top.limit}" + (f" OFFSET {top.offset}" if top.offset else "")
        )


def _in_english(text: str) -> str:
    return f'FILTER(LANG({text}) = "en" || LANG({text}) = "")'
