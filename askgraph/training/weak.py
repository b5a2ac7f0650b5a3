"""Weak supervision: finds the queries of questions that came with answers only."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from askgraph.graphs.base import Graph
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.models import Scorer
from askgraph.parsers.phrases import RelationClassifier, masked_text
from askgraph.progress import progress
from askgraph.query.model import Query, Step
from askgraph.training.chains import exact_chains
from askgraph.training.course import Linked, searched
from askgraph.training.lessons import Lesson
from askgraph.training.outline import outline_of_query
from askgraph.training.supervision import Marker

_Shape = tuple[Step, ...]
_OUTVOTED = 2.5
_RECURRING = 3


class _Options(NamedTuple):
    searched: dict[_Shape, Query]
    """The search's best fits to the answers, the likeliest first."""
    chains: dict[_Shape, Query]
    """Any exact fits. One that the search did not find is believed only if it keeps recurring."""


def with_queries(
    linked: Sequence[Linked], graph: Graph, classifier: RelationClassifier, scorer: Scorer
) -> list[Linked]:
    """The questions whose answers some candidate gives, each with the likeliest such query.

    A director who also wrote the film lets two queries give one answer, so questions that are
    worded alike vote on which they mean.
    """
    options = [
        _options(lesson, question, graph, classifier, scorer)
        for lesson, question in progress(linked, "Searching for queries")
    ]
    votes: dict[str, Counter[_Shape]] = defaultdict(Counter)
    for (_, question), own in zip(linked, options, strict=True):
        votes[masked_text(question)].update(list(own.searched | own.chains))
    found = []
    for (lesson, question), own in zip(linked, options, strict=True):
        tally = votes[masked_text(question)]
        recurring = {s: q for s, q in own.chains.items() if tally[s] >= _RECURRING}
        queries = own.searched | {s: q for s, q in recurring.items() if s not in own.searched}
        shape = max(queries, key=tally.__getitem__, default=None)
        # Right by luck, if the query that its wording nearly always means was not reached.
        if shape is not None and tally[shape] * _OUTVOTED > max(tally.values()):
            outline = outline_of_query(queries[shape], graph.dialect)
            found.append((replace(lesson, outline=outline), question))
    return found


def _options(
    lesson: Lesson,
    question: LinkedQuestion,
    graph: Graph,
    classifier: RelationClassifier,
    scorer: Scorer,
) -> _Options:
    result = searched(lesson, question, graph, classifier)
    if result is None:
        return _Options({}, {})
    marked, candidates = result
    gold = np.flatnonzero(marked.gold)
    if len(gold):
        gold = gold[np.argsort(-scorer.ranker.predict(marked.table.rows[gold]), kind="stable")]
    queries = [candidates[index].query for index in gold]
    chains = []
    # Only a question that has one name can be a bare chain. On an endpoint, edges cost requests.
    if len(question.names) == 1 and not (view := lesson.view(graph)).is_sampled:
        chains = list(exact_chains(question.links[0], Marker(lesson, view)))
    return _Options(_by_shape(queries), _by_shape(chains))


def _by_shape(queries: Sequence[Query]) -> dict[_Shape, Query]:
    shapes: dict[_Shape, Query] = {}
    for query in queries:
        shapes.setdefault(tuple(query.steps()), query)
    return shapes
