"""The decoder's language: a head, an entity to start from, clauses, and "end".

"Which films did Spielberg direct after 2000?" is

    list [Spielberg] ^director isa [films] after publication-date [2000] end

A bare relation follows it. Each other clause opens with a keyword.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple, cast

from askgraph.parsers.translate.pointers import Pointer, Slot
from askgraph.query.model import (
    Among,
    Compare,
    During,
    Follow,
    Has,
    Head,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Operation,
    Operator,
    Query,
    Step,
    Top,
)

Token = str | Pointer | Step
Part = Operation | Measure
"""What a clause adds to the query. A measure is a further column."""

HEADS, END = ("list", "count", "ask"), "end"
BY_NUMBER: dict[str, Operator] = {"<": "<", "<=": "<=", "=": "=", ">=": ">=", ">": ">"}
BY_YEAR: dict[str, Operator] = {
    "before": "<",
    "until": "<=",
    "in": "=",
    "since": ">=",
    "after": ">",
}
ORDERS = {"most": True, "least": False, "latest": True, "earliest": False}
BY_DATE = ("latest", "earliest")

_E, _N, _P, _T, _R = Slot


class Clause(NamedTuple):
    symbols: tuple[str | Slot, ...]
    build: Callable[..., Part]
    """Takes the token of each slot."""


def _compare(operator: Operator, is_year: bool, step: Step, pointer: Any) -> Compare:
    number = pointer.value
    # "After the 1990s" is after their last year.
    bound = number.last_year if is_year and operator in (">", "<=") else number.value
    return Compare(step, operator, bound, is_year, pointer.unit)


def _compare_with(operator: Operator, step: Step, other: Pointer) -> Compare:
    return Compare(step, operator, other.anchor.terms[0])


def _top(order: str, measure: Callable[..., Any], place: Any, *slots: Token) -> Top:
    limit, offset = place.value.limit, place.value.offset
    return Top(measure(*slots), ORDERS[order], limit, offset, order in BY_DATE)


def _clauses() -> Iterator[Clause]:
    yield Clause((_R,), Follow)
    yield Clause(("instances",), Instances)
    yield Clause(("has", _E, _R), lambda e, r: Has((r,), e.anchor.terms))
    yield Clause(("lacks", _E, _R), lambda e, r: Has((r,), e.anchor.terms, True))
    yield Clause(("via", _R, _E, _R), lambda near, e, far: Has((near, far), e.anchor.terms))
    yield Clause(("isa", _E), lambda e: IsA(e.anchor.terms[0]))
    yield Clause(("isnt", _E), lambda e: IsA(e.anchor.terms[0], True))
    yield Clause(("among", _E), lambda e: Among(e.anchor.terms))
    yield Clause(("except", _E), lambda e: Among(e.anchor.terms, True))
    yield Clause(("during", _N), lambda n: During(int(n.value.value), n.value.last_year))
    yield Clause(("named", _T), lambda t: NameMatches(t.value.text, t.value.at_start))
    for keyword, operator in (BY_NUMBER | BY_YEAR).items():
        yield Clause((keyword, _R, _N), partial(_compare, operator, keyword in BY_YEAR))
        if operator in ("<", ">"):
            yield Clause((keyword, _R, _E), partial(_compare_with, operator))
    measures = (
        Clause((_R,), Measure),
        Clause(("tally", _R), lambda r: Measure(r, True)),
        Clause(("tally-of", _E, _R), lambda e, r: Measure(r, True, e.anchor.terms[0])),
    )
    for order in ORDERS:
        yield Clause((order, _P, "itself"), partial(_top, order, lambda: None))
        for symbols, measure in measures[: 1 if order in BY_DATE else None]:
            yield Clause((order, _P, *symbols), partial(_top, order, measure))
    for symbols, measure in measures:
        yield Clause(("column", *symbols), measure)


CLAUSES = tuple(_clauses())
KEYWORDS = tuple(
    dict.fromkeys((*HEADS, END, *(s for c in CLAUSES for s in c.symbols if isinstance(s, str))))
)


def symbol_of(token: Token) -> str | Slot:
    if isinstance(token, Pointer):
        return token.slot
    return Slot.RELATION if isinstance(token, Step) else token


@cache
def _opening_with(symbols: tuple[str | Slot, ...]) -> tuple[Clause, ...]:
    return tuple(clause for clause in CLAUSES if clause.symbols[: len(symbols)] == symbols)


@cache
def symbols_after(symbols: tuple[str | Slot, ...]) -> tuple[str | Slot, ...]:
    """What may come next in a clause that opens with these."""
    return tuple(dict.fromkeys(clause.symbols[len(symbols)] for clause in _opening_with(symbols)))


class Prefix(NamedTuple):
    """The tokens so far, parsed."""

    head: str | None = None
    query: Query | None = None
    pending: tuple[Token, ...] = ()
    """The clause that is being written."""
    is_ended: bool = False

    def expected(self) -> list[str | Slot]:
        """What the grammar allows next."""
        if self.head is None or self.query is None:
            return [Slot.ENTITY] if self.head else list(HEADS)
        if self.is_ended or self.query.columns:
            return [END] * (not self.is_ended)
        symbols = list(symbols_after(tuple(map(symbol_of, self.pending))))
        if self.head != "list" and not self.pending:
            symbols.remove("column")
        return symbols + [END] * bool(self.query.operations and not self.pending)

    def then(self, token: Token) -> "Prefix":
        """The token must be one that is `expected`."""
        if self.head is None:
            return Prefix(cast(str, token))
        if self.query is None:
            start = cast(Pointer, token).anchor.terms
            return Prefix(self.head, Query(start, head=cast(Head, self.head)))
        if token == END:
            return self._replace(is_ended=True)
        longer = self._replace(pending=(*self.pending, token))
        clause = _opening_with(tuple(map(symbol_of, longer.pending)))[0]
        if len(clause.symbols) > len(longer.pending):
            return longer
        part = clause.build(*(t for t in longer.pending if not isinstance(t, str)))
        if isinstance(part, Measure):
            return Prefix(self.head, replace(self.query, columns=(part,)))
        return Prefix(self.head, self.query.then(part))


def query_of(tokens: Sequence[Token]) -> Query | None:
    """None if the tokens are not a sentence of the grammar."""
    prefix = Prefix()
    for token in tokens:
        if symbol_of(token) not in prefix.expected():
            return None
        prefix = prefix.then(token)
    return prefix.query if prefix.is_ended else None


def tokens_of(query: Query, pointers: Sequence[Pointer]) -> list[Token] | None:
    """None if the query needs a value that the question does not offer."""
    terms = set(query.terms())
    fillers: dict[str | Slot, list[Token]] = {slot: [] for slot in Slot}
    fillers[Slot.RELATION] += dict.fromkeys(query.steps())
    for pointer in pointers:
        if pointer.slot != Slot.ENTITY or terms.issuperset(pointer.anchor.terms):
            fillers[pointer.slot].append(pointer)

    def spelled(part: Part) -> tuple[Token, ...] | None:
        for symbols, build in CLAUSES:
            for tokens in product(*(fillers.get(symbol, [str(symbol)]) for symbol in symbols)):
                if _plain(build(*(t for t in tokens if not isinstance(t, str)))) == _plain(part):
                    return tokens
        return None

    # "Among" has the same slot as the start.
    start = spelled(Among(query.start))
    clauses = [spelled(part) for part in (*query.operations, *query.columns)]
    if start is None or None in clauses:
        return None
    head = "list" if query.head == "year" else query.head
    tokens = [head, start[1], *(token for clause in clauses for token in clause or ()), END]
    return tokens if query_of(tokens) else None


def _plain(part: Part) -> Part:
    """Without what makes no difference to the results."""
    match part:
        case Compare():
            return replace(part, unit="")
        case Has():
            return replace(part, targets=tuple(sorted(part.targets, key=str)))
        case Among():
            return replace(part, things=tuple(sorted(part.things, key=str)))
        case NameMatches():
            return replace(part, text=part.text.lower())
    return part
