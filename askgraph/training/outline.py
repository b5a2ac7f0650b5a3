"""What a gold query teaches: which entities it names, and which steps lead away from each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pyoxigraph import NamedNode

from askgraph.query.dialects import PS, WDT, Dialect, P, in_form, property_form
from askgraph.query.model import Among, Compare, Follow, Has, Instances, IsA, Query, Step, Term

_ENTITY = re.compile(
    r"\bwd:Q\d+\b|<http://(?:dbpedia\.org/resource/|www\.wikidata\.org/entity/Q)[^<>\s]*>"
)
_PLACEHOLDER = "urn:entity:"

_Triple = tuple[str, str, str]


@dataclass(frozen=True)
class Outline:
    paths: dict[Term, list[tuple[Step, ...]]] = field(default_factory=dict)
    """From each entity towards the answer. A class that only restricts has no path."""
    steps: frozenset[Step] = frozenset()
    head: str = "list"

    def parts(self, dialect: Dialect) -> frozenset[object]:
        """What two queries share if they mean the same, whichever classes they test."""
        entities = {term for term, paths in self.paths.items() if paths}
        relations = {part for step in self.steps for part in step.relation.split("|")}
        return frozenset(entities | (relations - {dialect.instance_of, dialect.subclass_of}))


def _as_facts(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Going into a statement and out to its other end is one step."""
    facts: list[Step] = []
    for step in steps:
        is_exit = property_form(step.relation) == (P if step.inverse else PS)
        fact = Step(in_form(step.relation, WDT), step.inverse)
        if not (is_exit and facts[-1:] == [fact]):
            facts.append(fact)
    return tuple(facts)


def outline_of_query(query: Query, dialect: Dialect) -> Outline:
    moves = [
        (index, op.step if isinstance(op, Follow) else Step(dialect.instance_of, True))
        for index, op in enumerate(query.operations)
        if isinstance(op, Follow | Instances)
    ]
    paths: dict[Term, list[tuple[Step, ...]]] = defaultdict(list)

    def add(terms: Sequence[Term], first: Sequence[Step], after: int) -> None:
        for term in terms:
            paths[term].append(_as_facts([*first, *(step for at, step in moves if at > after)]))

    add(query.start, (), -1)
    for index, operation in enumerate(query.operations):
        match operation:
            case Has(path, targets):
                add(targets, [step.flipped() for step in reversed(path)], index)
            case Among(things):
                earlier = [step.flipped() for at, step in moves if at < index]
                add(
                    [t for t in things if t not in query.start], earlier[-1:], len(query.operations)
                )
            case Compare(step, bound=NamedNode() as other):
                add([other], [step], len(query.operations))
            case IsA(cls):
                paths.setdefault(cls, [])
    steps = {step for _, step in moves} | set(query.steps())
    return Outline(dict(paths), frozenset(_as_facts([step])[0] for step in steps), query.head)


def outline_of_sparql(sparql: str, dialect: Dialect) -> Outline | None:
    """None if the text is not a query."""
    entities: dict[str, str] = {}

    def placeholder(match: re.Match[str]) -> str:
        iri = (
            match[0][1:-1] if match[0][0] == "<" else dialect.prefixes.get("wd", "") + match[0][3:]
        )
        return f"<{entities.setdefault(iri, f'{_PLACEHOLDER}{len(entities)}')}>"

    # Parsing is slow, and most queries in a file differ only in their entities.
    parsed = _parse(_ENTITY.sub(placeholder, sparql), dialect)
    if parsed is None:
        return None
    triples, answer, head = parsed
    names = {stand_in: iri for iri, stand_in in entities.items()}
    around: dict[str, list[tuple[Step, str]]] = defaultdict(list)
    for subject, relation, value in triples:
        around[subject].append((Step(relation), value))
        around[value].append((Step(relation, True), subject))
    constants = [node for node in around if node[0] not in '?"']
    typing = (dialect.instance_of, dialect.subclass_of)
    is_only_classes = all(
        s.inverse and s.relation in typing for c in constants for s, _ in around[c]
    )
    paths: dict[Term, list[tuple[Step, ...]]] = {}
    for node in constants:
        found = [_as_facts(path) for path in _paths(around, node, answer)]
        found = [
            p for p in found if is_only_classes or not (p[0].inverse and p[0].relation in typing)
        ]
        try:
            paths[NamedNode(names.get(node, node))] = found
        except ValueError:
            return None
    steps = {Step(in_form(relation, WDT)) for _, relation, _ in triples}
    return Outline(paths, frozenset(steps), head)


def _paths(
    around: dict[str, list[tuple[Step, str]]], start: str, answer: str
) -> Iterator[list[Step]]:
    """For each edge of `start`, the shortest way on to the answer, or that edge alone."""
    for first, neighbour in around[start]:
        ways, queue = {start: [], neighbour: [first]}, [neighbour]
        for node in queue:
            for step, other in around[node] if node[0] == "?" else ():
                if other not in ways:
                    ways[other] = [*ways[node], step]
                    queue.append(other)
        yield ways.get(answer) or [first]


@lru_cache(20_000)
def _parse(sparql: str, dialect: Dialect) -> tuple[tuple[_Triple, ...], str, str] | None:
    from rdflib import Variable
    from rdflib.plugins.sparql.algebra import translateQuery, traverse
    from rdflib.plugins.sparql.parser import parseQuery

    try:
        algebra = translateQuery(parseQuery(sparql), initNs=dict(dialect.prefixes)).algebra
    except Exception:  # rdflib raises bare Exceptions, for an unknown prefix among others.
        return None
    triples: list[_Triple] = []
    counted: list[Any] = []

    def visit(node: Any) -> None:
        name = getattr(node, "name", "")
        if name == "Aggregate_Count" and isinstance(node.vars, Variable):
            counted.append(node.vars)
        for triple in node.triples if name in ("BGP", "TriplesBlock") else ():
            if len(triple) == 3:
                subject, value = _node(triple[0]), _node(triple[2])
                relations = list(_relations(triple[1]))
                stops = [
                    subject,
                    *(f"?_{len(triples)}_{i}" for i in range(len(relations) - 1)),
                    value,
                ]
                for i, step in enumerate(relations):
                    ends = (stops[i + 1], stops[i]) if step.inverse else (stops[i], stops[i + 1])
                    triples.append((ends[0], step.relation, ends[1]))

    traverse(algebra, visitPre=visit)
    if algebra.name == "AskQuery":
        return tuple(triples), "", "ask"
    answer = _node(algebra.PV[0]) if algebra.PV else ""
    if counted and not any(answer in triple for triple in triples):
        return tuple(triples), _node(counted[0]), "count"
    return tuple(triples), answer, "list"


def _node(term: Any) -> str:
    from rdflib import Literal, URIRef

    return (
        str(term)
        if isinstance(term, URIRef)
        else f'"{term}'
        if isinstance(term, Literal)
        else f"?{term}"
    )


def _relations(path: Any) -> Iterator[Step]:
    """The steps that a property path must take."""
    from rdflib import URIRef
    from rdflib.paths import AlternativePath, InvPath, MulPath, SequencePath

    if isinstance(path, URIRef):
        yield Step(str(path))
    elif isinstance(path, SequencePath):
        for part in path.args:
            yield from _relations(part)
    elif isinstance(path, InvPath):
        yield from (step.flipped() for step in reversed(list(_relations(path.arg))))
    elif isinstance(path, AlternativePath):
        yield Step("|".join(sorted(s.relation for part in path.args for s in _relations(part))))
    elif isinstance(path, MulPath) and path.mod == "+":
        yield from _relations(path.path)
