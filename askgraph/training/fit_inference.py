"""Learns to guess the relations that a graph's questions ask for, and finds out if that works."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from askgraph.evaluation.staging import topic_terms
from askgraph.graphs.base import Graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walk import Walker
from askgraph.inference.fitting import Site, Trial, fit_rules
from askgraph.inference.intent import intent_of
from askgraph.inference.knowledge import Knowledge
from askgraph.inference.walks import Path
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.phrases import RelationClassifier
from askgraph.progress import progress
from askgraph.training.course import Linked
from askgraph.training.lessons import Lesson

_MOST_STEPS = 24
_ALL_GAPS, _MOST_GAPS = 12_000, 1200
_FEWEST_ASKINGS = 5
_MOST_SITES = 600
_FEWEST_TRIED, _MOST_FALSE_GAPS = 40, 0.005


def fit_inference(graph: Graph, lessons: Sequence[Lesson], seed: int) -> Knowledge:
    """For the first steps of the user's questions, or else of the generated ones."""
    written = Counter(chain for k in lessons if k.example for chain in _chains(k))
    taught = {chain for chain, count in written.items() if count >= _FEWEST_ASKINGS}
    asked = written or Counter(chain for lesson in lessons for chain in _chains(lesson))
    steps = Counter(chain[0] for chain in asked.elements()).most_common(_MOST_STEPS)
    sites, rules, trials = list(_sites(graph, lessons)), {}, [Trial()]
    askings = sum(count for _, count in steps)
    for step, count in progress(steps if sites else [], "Learning to infer", "relations"):
        # As many gaps as it is asked for, so that the trial weighs what matters.
        most = int(np.clip(_ALL_GAPS * count / askings, _MOST_GAPS // 6, _MOST_GAPS))
        if fitted := fit_rules(sites, step, most, seed):
            rules[step] = fitted[0]
            trials.append(fitted[1])
    return Knowledge(rules, taught, Trial(*map(sum, zip(*trials, strict=True))))


def with_trust(
    knowledge: Knowledge, graph: Graph, held_out: Sequence[Linked], classifier: RelationClassifier
) -> Knowledge:
    """Tries whether a taught chain that leads nowhere really means a gap in the graph.

    It does not where a graph has several ways to state one thing, as DBpedia has.
    """
    if not isinstance(graph, EmbeddedGraph):
        return knowledge
    questions = [question for k, question in held_out if k.example and k.has_answers]
    intents = (intent_of(Evidence(question, classifier)) for question in questions)
    walker = Walker(graph.view())
    is_empty = [not len(walker.evaluate(i.query)) for i in intents if i and knowledge.is_taught(i)]
    is_reliable = len(is_empty) >= _FEWEST_TRIED and np.mean(is_empty) <= _MOST_FALSE_GAPS
    return replace(knowledge, sees_gaps=bool(is_reliable))


def _chains(lesson: Lesson) -> list[Path]:
    """Its one path, if it is a plain list from one entity."""
    if lesson.outline is None or lesson.is_unanswerable or lesson.outline.head != "list":
        return []
    paths = [path for paths in lesson.outline.paths.values() for path in paths if path]
    return paths if len(paths) == 1 else []


def _sites(graph: Graph, lessons: Sequence[Lesson]) -> Iterator[Site]:
    if isinstance(graph, EmbeddedGraph):
        yield Site(graph.edges)
    records = [k for k in lessons if k.example and k.example.subgraph is not None]
    for lesson in records[:_MOST_SITES]:
        assert lesson.example is not None
        view = lesson.view(graph)
        yield Site(view.edges, Walker(view).nodes(topic_terms(lesson.example.posed, view)))
