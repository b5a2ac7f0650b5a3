"""The dates and quantities that put an answer in context: its own, or those of its rivals."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from pyoxigraph import NamedNode

from askgraph.answers.values import present
from askgraph.graphs.base import Graph, View
from askgraph.graphs.details import LATITUDE, LONGITUDE
from askgraph.graphs.edges import Ids, Kind, distinct
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walk import Walker
from askgraph.parsers.readings import reading_of
from askgraph.query.dialects import DBO, WDT, property_form
from askgraph.query.model import Compare, Follow, Instances, Measure, Query, Step, Top
from askgraph.result import Result, Value
from askgraph.showing.reach import Reach, query_of

MOST_THINGS = 200
_RIVALS = 8
_MOST_ROWS = 5 * MOST_THINGS
_LEAST_COVERAGE = 0.6
_MOST_EDGES_A_STEP = 3
_CAPITAL = (Step(WDT + "P36"), Step(DBO + "capital"))

_Row = tuple[Value | None, ...]


class Point(NamedTuple):
    thing: str
    """Its IRI, which tells namesakes apart."""
    name: str
    amount: float
    """A number, or a date in years."""
    text: str
    is_answer: bool = False
    """Set only where its rivals are shown too."""


@dataclass(frozen=True)
class Series:
    title: str
    is_dates: bool
    points: tuple[Point, ...]
    is_asked: bool = True
    """Whether the question is about this measure. If not, it is only background."""


@dataclass(frozen=True)
class Context:
    things: tuple[Value, ...] = ()
    """The answers, or what a count counted."""
    series: tuple[Series, ...] = ()
    capitals: Mapping[str, Value] = field(default_factory=dict)
    """For placing those of the things that have no coordinates, by IRI."""


def amount_of(value: Value) -> float | None:
    """A date's place in years, or a number.

    >>> amount_of(Value("+8848", "8848 m")), amount_of(Value("007", "007"))
    (8848.0, None)
    """
    if value.year is not None or value.is_entity:
        return value.year
    is_code = value.label == value.value and (value.value[:1] == "+" or _is_padded(value.value))
    try:
        number = float(value.value)
    except ValueError:
        return None
    return number if math.isfinite(number) and not is_code else None


def _is_padded(text: str) -> bool:
    return text[:1] == "0" and text[1:2].isdigit()


def context_of(graph: Graph, result: Result) -> Context:
    """An endpoint is sent no request, so it gets only what the result itself holds."""
    if result.inferred:  # A chart would make a guess look like a fact.
        return Context()
    query = query_of(result)
    if len(result.columns) > 1:
        columns = enumerate(column_titles(graph, result))
        found = (_series(title, ((r[0], r[at]) for r in result.rows)) for at, title in columns)
        return Context(result.answers, tuple(filter(None, found)))
    context = Context(result.answers)
    if query and query.head in ("list", "count") and isinstance(graph, EmbeddedGraph):
        context = _Gatherer(graph.view(), result).context(query)
    if not context.series and (bare := _series("", ((a, a) for a in result.answers))):
        return replace(context, series=(bare,))
    return context


def column_titles(graph: Graph, result: Result) -> tuple[str, ...]:
    """The relations' names where the query has them, and otherwise the SPARQL's variables."""
    measures = result.reading.query.columns if result.reading and result.reading.query else ()
    if len(measures) + 1 != len(result.columns):
        return result.columns
    return (result.columns[0], *(_title(graph, measure) for measure in measures))


def _title(graph: Graph, measure: Measure) -> str:
    label = graph.relation(measure.step.relation).label
    return f"{label} (count)" if measure.count else label


def _series(title: str, pairs: Iterable[Sequence[Value | None]]) -> Series | None:
    """None unless there are several values, all dates or all in one unit."""
    points, units = [], set()
    for thing, value in pairs:
        if thing and value and (amount := amount_of(value)) is not None:
            points.append(Point(thing.value, thing.label, amount, value.label))
            unit = value.label.partition(" ")[2].removesuffix("s")
            units.add(None if value.year is not None else unit)
    if len(points) < 2 or len(units) > 1:
        return None
    is_dates = units == {None}
    points.sort(key=lambda point: point.amount, reverse=not is_dates)
    return Series(title, is_dates, tuple(points))


def _as_background(series: Series) -> Series:
    """A film may have a date for every country, and the first is the one that people mean."""
    points = _first_of_each(series.points) if series.is_dates else series.points
    return replace(series, points=points, is_asked=False)


def _first_of_each(points: Sequence[Point]) -> tuple[Point, ...]:
    first = {point.thing: point for point in reversed(points)}
    return tuple(point for point in points if first[point.thing] is point)


class _Gatherer:
    def __init__(self, view: View, result: Result) -> None:
        self.view, self.result, self.walker = view, result, Walker(view)

    def context(self, query: Query) -> Context:
        reach = Reach.of(query, self.walker)
        things, shown = reach.sets[-1], self.result.answers
        are_entities = bool(np.all(self.view.edges.kinds[things] == Kind.ENTITY))
        if query.head == "count":
            is_listed = are_entities and 0 < len(things) <= MOST_THINGS
            shown = tuple(row[0] for row in self._rows(things) if row[0]) if is_listed else ()
        asked = self._asked(reach) if are_entities else self._of_holders(reach)
        common = () if asked or not are_entities else self._common(things)
        background = filter(None, (self._measured(things, measure) for measure in common))
        series = [asked] if asked else list(map(_as_background, background))
        is_placed = all(thing.coordinates for thing in shown)
        return Context(shown, tuple(series), {} if is_placed else self._capitals(things))

    def _capitals(self, things: Ids) -> dict[str, Value]:
        capitals = {}
        for step in _CAPITAL:
            holders = distinct(self.walker.values(things, step)[0])[:MOST_THINGS]
            for holder, capital in self._rows(holders, Measure(step)):
                if holder and capital and capital.coordinates:
                    capitals[holder.value] = capital
        return capitals

    def _asked(self, reach: Reach) -> Series | None:
        """The measure by which the answers were ranked or filtered."""
        operations = reach.query.operations
        for at, operation in reversed(list(enumerate(operations))):
            match operation:
                case Follow() | Instances():
                    return None
                case Compare(step):
                    return self._measured(reach.sets[-1], Measure(step))
                case Top(Measure()):
                    return self._ranked(reach, at, operation)
        return None

    def _ranked(self, reach: Reach, at: int, top: Top) -> Series | None:
        assert top.measure
        things = reach.sets[at]
        wider = replace(top, limit=max(top.offset + top.limit, _RIVALS), offset=0)
        for operation in (*reach.query.operations[at + 1 :], wider):
            things = self.walker.apply(things, operation)
        series = self._measured(distinct(np.concatenate((things, reach.sets[-1]))), top.measure)
        if series is None:
            return None
        answers = {answer.value for answer in self.result.answers}
        points = [point._replace(is_answer=point.thing in answers) for point in series.points]
        points.sort(key=lambda point: point.amount, reverse=top.descending)
        return replace(series, points=_first_of_each(points))  # It is ranked by its best value.

    def _of_holders(self, reach: Reach) -> Series | None:
        """Dates and numbers, each with the name of the thing that has it."""
        last = reach.query.operations[-1:]
        if not last or not isinstance(last[0], Follow) or not _is_direct(last[0].step):
            return None
        return self._measured(reach.sets[-2], Measure(last[0].step))

    def _common(self, things: Ids) -> Iterator[Measure]:
        """The date, and the number, that most of the things have."""
        if not 2 < len(things) <= MOST_THINGS:
            return
        edges = self.view.edges
        owners, steps, targets = edges.around(things, _MOST_EDGES_A_STEP)
        for kind in (Kind.DATE, Kind.NUMBER):
            fits = edges.kinds[targets] == kind
            held = np.unique(np.stack((steps[fits], owners[fits])), axis=1)[0]
            ids, counts = np.unique(held, return_counts=True)
            ranked = sorted(zip(-counts, map(edges.step, ids.tolist()), strict=True))
            common = (s for n, s in ranked if -n >= _LEAST_COVERAGE * len(things) and _is_direct(s))
            if step := next((s for s in common if s.relation not in (LATITUDE, LONGITUDE)), None):
                yield Measure(step)

    def _measured(self, things: Ids, measure: Measure) -> Series | None:
        if not 1 < len(things) <= MOST_THINGS:
            return None
        return _series(_title(self.view.graph, measure), self._rows(things, measure))

    def _rows(self, things: Ids, *measures: Measure) -> tuple[_Row, ...]:
        """By SPARQL, as the answer was, so that units and precisions are the same."""
        named = tuple(term for term in self.view.terms(things) if isinstance(term, NamedNode))
        if not named:
            return ()
        reading = reading_of(Query(named, columns=measures), self.view, 1.0, "")
        return present(self.view, reading, self.view.run(reading.sparql, _MOST_ROWS))


def _is_direct(step: Step) -> bool:
    return not step.inverse and property_form(step.relation) in (None, WDT)
