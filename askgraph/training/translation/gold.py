"""Finds the query that a training question stands for, even where the graph lacks its entities."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import cast

import numpy as np

from askgraph.graphs.base import NameKind
from askgraph.graphs.edges import NO_IDS
from askgraph.linking.mentions import Link, Method
from askgraph.parsers.search.candidate import Anchor, Candidate
from askgraph.parsers.search.ground import Ground
from askgraph.query.model import (
    Among,
    Follow,
    Has,
    Head,
    Instances,
    IsA,
    Operation,
    Query,
    Step,
    Term,
)
from askgraph.training.lessons import Lesson, gold_spans
from askgraph.training.outline import Outline
from askgraph.training.supervision import Marker, marked_candidates

# An outline has only paths, and would lose all of these.
_BEYOND_PATHS = re.compile(
    r"\b(FILTER|ORDER|GROUP|UNION|MINUS|VALUES|OPTIONAL)\b|\b(p|ps|pq):P|[\"']\S* *[.}]", re.I
)
_GOOD_ENOUGH = 0.8


def gold_query(lesson: Lesson, ground: Ground) -> Query | None:
    if lesson.query is not None or lesson.example is None:
        return lesson.query
    query = None
    if lesson.outline and not _BEYOND_PATHS.search(lesson.example.sparql or ""):
        query = _of_outline(lesson.outline, ground)
    if not lesson.has_answers:
        return query
    if query is not None and _gives_answers(query, lesson, ground):
        return query
    evidence = ground.evidence
    found = marked_candidates(lesson, evidence.question, ground.view, evidence.classifier)
    right = compress(found[1], found[0].gold & (found[0].f1 >= _GOOD_ENOUGH)) if found else ()
    return next((candidate.query for candidate in right), query)


def _gives_answers(query: Query, lesson: Lesson, ground: Ground) -> bool:
    start = Candidate(
        query, ground.walker.evaluate(query), (), (), 0, ground.evidence.weights, 0, 0
    )
    return Marker(lesson, ground.view).f1(start) >= _GOOD_ENOUGH


def _of_outline(outline: Outline, ground: Ground) -> Query | None:
    instance_of = Step(ground.view.graph.dialect.instance_of, True)
    ways = [(t, _usable(p, t, ground)) for t, paths in outline.paths.items() for p in paths]
    linked = {link.term: link for link in reversed(ground.links)}

    def as_topic(way: tuple[Term, tuple[Step, ...]]) -> tuple[object, ...]:
        """The longest path, from a name and not from a gender or an occupation."""
        link = linked.get(way[0])
        is_name = link is None or link.name[:1].isupper()
        return len(way[1]), is_name, outline.head == "ask" and not way[1][0].inverse

    if not ways:
        return None
    (topic, path), *others = sorted(ways, key=as_topic, reverse=True)
    hops: list[list[Operation]] = [[Instances() if s == instance_of else Follow(s)] for s in path]
    for term, own in others:
        if outline.head == "ask" and own == (path[-1].flipped(),):
            hops[-1].append(Among((term,)))
            continue
        # Where the two paths join, the rest of the way is shared.
        shared = int(len(own) > 1 and len(path) > 1 and own[-1] == path[-1])
        back = tuple(step.flipped() for step in reversed(own[: len(own) - shared]))
        hops[-1 - shared].append(Has(back, (term,)))
    classes = [term for term, paths in outline.paths.items() if not paths and term in linked]
    if classes and len(path) == 1 and outline.head != "ask":
        hops[0].append(IsA(classes[0]))
    return Query((topic,), tuple(op for hop in hops for op in hop), cast(Head, outline.head))


def _usable(path: tuple[Step, ...], start: Term, ground: Ground) -> tuple[Step, ...]:
    """Of alternative relations, the decoder writes one: the first that leads anywhere."""
    first, walker = path[0], ground.walker
    if ground.evidence.vocabulary.sense(first) >= 0:
        return path
    options = [Step(relation, first.inverse) for relation in first.relation.split("|")]
    sizes = [len(walker.apply(walker.nodes([start]), Follow(option))) for option in options]
    return (options[int(np.argmax(sizes))], *path[1:])


def stand_ins(lesson: Lesson, query: Query, ground: Ground) -> Iterator[Anchor]:
    """Anchors for the entities that were not linked, so that the wording still teaches."""
    question = ground.evidence.question
    missing = set(query.terms()) - {link.term for link in question.links}
    if not missing or lesson.outline is None:
        return
    spans = gold_spans(lesson, question)
    named = [t for t, paths in lesson.outline.paths.items() if paths]
    if lesson.names and len(lesson.names) == len(named):
        for term, (start, end) in zip(named, lesson.names, strict=True):
            inside = [i for i, t in enumerate(question.tokens) if start <= t.start < end]
            if inside:
                spans[term] = (inside[0], inside[-1] + 1)
    for term in sorted(missing & set(spans), key=str):
        name = question.span_text(*spans[term]).title()
        link = Link(*spans[term], term, -1, name, NameKind.LABEL, Method.EXACT, 1.0, 0, 2.0)
        yield Anchor((link,), (term,), NO_IDS, spans[term], link.mask, 0.0)
