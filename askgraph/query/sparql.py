"""Prints a query as portable SPARQL 1.1. Nothing else writes IRIs or literals."""

import re
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from askgraph.query.dialects import (
    END_TIME,
    POINT_IN_TIME,
    PS,
    START_TIME,
    WIKIBASE,
    WIKIDATA,
    XSD,
    Dialect,
    P,
    in_form,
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
    Operator,
    Query,
    Step,
    Term,
    Top,
    leads_to_statement,
)
from askgraph.query.units import in_standard_units, may_have_unit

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
    spell = Speller(dialect)
    return spell.with_prefixes(to_subquery(query, spell))


def to_subquery(query: Query, spell: Speller) -> str:
    """The query without its prefixes, to be part of one that `spell` writes."""
    return _Printer(query, spell).text()


class _Printer:
    """Adds the lines of one operation after another, about `self.thing`."""

    def __init__(self, query: Query, spell: Speller) -> None:
        self.query, self.spell, self.dialect = query, spell, spell.dialect
        self.lines: list[str] = []
        self.counts: dict[str, int] = {}
        self.moves_left = sum(isinstance(op, Follow | Instances) for op in query.operations)
        self.thing = ""
        self.ordering = ""
        self.is_many = self.may_repeat = False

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
        return "\n".join(self._head())

    def _head(self) -> list[str]:
        if self.query.head == "ask":
            return self._block("ASK")
        if self.query.head == "count":
            return self._block(f"SELECT (COUNT(DISTINCT {_ANSWER}) AS ?count) WHERE")
        if self.query.head == "year":
            self.lines.append(f"FILTER(isNumeric(YEAR({_ANSWER})))")
            return self._block(f"SELECT DISTINCT (YEAR({_ANSWER}) AS ?year) WHERE")
        if self.ordering:
            return self._ordered_block()
        if self.query.columns:
            self._without_repeats()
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
            self._nest(self._ordered_block())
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

    def _is_a(self, thing: str, cls: str) -> list[str]:
        # Given one path, Oxigraph walks the class tree again for every thing, for up to a minute.
        kind = self._variable("class")
        parent = self.spell.iri(self.dialect.subclass_of)
        return [
            self._edge(thing, Step(self.dialect.instance_of), kind),
            f"{{ SELECT DISTINCT {kind} WHERE {{ {kind} {parent}* {cls} }} }}",
        ]

    def _instances(self) -> None:
        self.moves_left -= 1
        self.is_many = True
        classes, self.thing = self.thing, self._next_thing("item")
        kind, parent = self._variable("class"), self.spell.iri(self.dialect.subclass_of)
        self.lines.append(f"{kind} {parent}* {classes} .")
        self.lines.append(self._edge(self.thing, Step(self.dialect.instance_of), kind))
        if self.query.operations[1:] or self.query.columns:
            self._nest(self._block(f"SELECT DISTINCT {self.thing} WHERE"))

    def _without_repeats(self) -> None:
        """Thousands of people share one country: joining from it once for each would explode."""
        if self.may_repeat:
            self._nest(self._block(f"SELECT DISTINCT {self.thing} WHERE"))
            self.may_repeat = False

    def _nest(self, subquery: list[str]) -> None:
        self.lines = ["{", *(f"  {line}" for line in subquery), "}"]

    def _add(self, operation: Operation) -> None:
        thing, lines = self.thing, self.lines
        match operation:
            case Follow(step):
                self._follow(step)
            case Instances():
                self._instances()
            case Has(path, targets, negated):
                self._has(path, targets, negated)
            case IsA(cls, negated):
                test = self._is_a(thing, self.spell.term(cls))
                lines += [f"MINUS {{ {' '.join(test)} }}"] if negated else test
            case Among(things, negated):
                listed = ", ".join(map(self.spell.term, things))
                lines.append(f"FILTER({thing} {'NOT ' * negated}IN ({listed}))")
            case Compare():
                self._compare(operation)
            case During(first_year, last_year):
                self._during(first_year, last_year)
            case NameMatches(text, at_start):
                name, function = (self._variable("name"), "STRSTARTS" if at_start else "CONTAINS")
                label = self._edge(thing, Step(self.dialect.labels[0]), name)
                holds = f"FILTER({function}(LCASE(STR({name})), {Literal(text.lower())}))"
                # As a plain pattern, Oxigraph would begin by reading every label in the graph.
                lines.append(f"FILTER EXISTS {{ {label} {holds} {_in_english(name)} }}")
            case Top():
                self._top(operation)

    def _follow(self, step: Step) -> None:
        to_statement = leads_to_statement(step)
        if step.inverse:
            self._without_repeats()
        self.may_repeat, self.is_many = (
            self.is_many and not to_statement,
            self.is_many or step.inverse,
        )
        self.moves_left -= 1
        source, self.thing = (self.thing, self._next_thing("statement" if to_statement else "item"))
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
            lines += self._is_a(value, self.spell.term(measure.of_class))
        return value, lines

    def _value(self, thing: str, step: Step) -> str:
        value = self._variable("value")
        self.lines.append(self._edge(thing, step, value))
        return value

    def _standard(self, thing: str, step: Step, value: str) -> str:
        """Add the same quantity in a standard unit, which only convertible ones have."""
        claim, node, amount = map(self._variable, ("claim", "quantity", "standard"))
        forms = (P, PS, PS + "value-normalized/")
        stated, plain, normalised = (self.spell.iri(in_form(step.relation, f)) for f in forms)
        has_amount = self.spell.iri(WIKIBASE + "quantityAmount")
        self.lines.append(
            f"OPTIONAL {{ {thing} {stated} {claim} . {claim} {plain} {value} ;"
            f" {normalised} {node} . {node} {has_amount} {amount} }}"
        )
        return amount

    def _ordinal(self, thing: str, step: Step) -> str:
        """Add the thing's value for sorting and comparing, and return its expression."""
        value = self._value(thing, step)
        if not may_have_unit(step.relation):
            return value
        standard = self._standard(thing, step, value)
        return f"IF(BOUND({standard}), {self._double(standard)}, {value})"

    def _double(self, amount: str) -> str:
        """An atom's mass in kilograms has more decimal places than Oxigraph's decimals hold."""
        return f"{self.spell.iri(XSD + 'double')}(STR({amount}))"

    def _compare(self, compare: Compare) -> None:
        step, sign, bound = compare.step, compare.operator, compare.bound
        if not isinstance(bound, int | float):
            value, other = (self._ordinal(t, step) for t in (self.thing, self.spell.term(bound)))
            self.lines.append(f"FILTER({value} {sign} {other})")
            return
        value = self._value(self.thing, step)
        if compare.is_year:
            self.lines.append(f"FILTER({self._in_year(value, sign, int(bound))})")
            return
        test = f"{value} {sign} {_number(Decimal(repr(bound)))}"
        # Without a unit in the question, the number is compared with the value as it is stated.
        converted = in_standard_units(bound, compare.unit)
        if converted is not None and may_have_unit(step.relation):
            standard = self._standard(self.thing, step, value)
            test = f"IF(BOUND({standard}), {standard} {sign} {_number(converted)}, {test})"
        # To Virtuoso, any text is greater than any number.
        self.lines.append(f"FILTER(isNumeric({value}) && {test})")

    def _is_date(self, value: str) -> str:
        if self.dialect is WIKIDATA:
            return f"DATATYPE({value}) = {self.spell.iri(XSD + 'dateTime')}"
        names = ("date", "dateTime", "gYear", "gYearMonth")
        return f"DATATYPE({value}) IN ({', '.join(self.spell.iri(XSD + n) for n in names)})"

    def _year(self, value: str) -> str:
        """Not YEAR(): on Virtuoso, one malformed or missing date fails the whole query."""
        digits = f'REPLACE(STR({value}), "^(-?[0-9]+)[-+Z].*", "$1")'
        return f"{self.spell.iri(XSD + 'integer')}({digits})"

    def _new_year(self, year: int) -> str:
        lexical = f"{'-' * (year < 0)}{abs(year):04}-01-01T00:00:00Z"
        return self.spell.term(Literal(lexical, datatype=NamedNode(XSD + "dateTime")))

    def _in_year(self, value: str, sign: Operator, year: int) -> str:
        if self.dialect is not WIKIDATA:
            return f"{self._year(value)} {sign} {year}"
        # Its dates are all of one type, and a range of them is cheap.
        tests = [self._is_date(value)]
        if sign in ("=", ">=", ">"):
            tests.append(f"{value} >= {self._new_year(year + (sign == '>'))}")
        if sign in ("=", "<=", "<"):
            tests.append(f"{value} < {self._new_year(year + (sign != '<'))}")
        return " && ".join(tests)

    def _during(self, first_year: int, last_year: int) -> None:
        start, end, point = map(self._variable, ("start", "end", "point"))
        for relation, variable in ((START_TIME, start), (END_TIME, end), (POINT_IN_TIME, point)):
            self.lines.append(f"OPTIONAL {{ {self._edge(self.thing, Step(relation), variable)} }}")
        first = self._new_year(first_year)
        ended = f"COALESCE({end}, {point}, {first})"
        begun = self._in_year(f"COALESCE({start}, {point})", "<=", last_year)
        self.lines += [
            f"FILTER({begun} || (!BOUND({start}) && !BOUND({point}) && BOUND({end})))",
            f"FILTER({ended} >= {first} || !isLiteral({ended}))",
        ]

    def _top(self, top: Top) -> None:
        if top.measure is not None and top.measure.count:
            self._without_repeats()
            value, lines = self._measure(top.measure)
            self.lines += lines
            keys = [f"COUNT(DISTINCT {value})"]
        else:
            value_of = self._value if top.by_date else self._ordinal
            value = value_of(self.thing, top.measure.step) if top.measure else self.thing
            # Dates and numbers do not sort together, and unknown values are not literals.
            test = self._is_date(value) if top.by_date else f"isNumeric({value})"
            self.lines.append(f"FILTER({test})")
            is_mixed = top.by_date and self.dialect is not WIKIDATA  # Nor do days and years.
            parts = (self._year(value), f"STR({value})") if is_mixed else (value,)
            keys = [f"{'MAX' if top.descending else 'MIN'}({part})" for part in parts]
        order = " ".join(f"{'DESC' if top.descending else 'ASC'}({key})" for key in keys)
        self.ordering = f"GROUP BY {self.thing} ORDER BY {order} LIMIT {top.limit}" + (
            f" OFFSET {top.offset}" if top.offset else ""
        )


def _number(number: Decimal) -> str:
    return format(number.normalize(), "f")


def _in_english(text: str) -> str:
    # One test, as QLever times out on alternatives. Many of Wikidata's names are only in "mul".
    return f'FILTER(REGEX(LANG({text}), "^(en|mul)?$"))'
