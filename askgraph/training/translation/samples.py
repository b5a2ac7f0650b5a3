"""A training question with its tokens, and what was allowed at each of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from askgraph.graphs.base import Graph
from askgraph.graphs.edges import Ids
from askgraph.linking.linker import Linker
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.decoding import LONGEST, Tokens
from askgraph.parsers.translate.grammar import Token, tokens_of
from askgraph.parsers.translate.guide import Guide
from askgraph.parsers.translate.pointers import pointers_in
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.translate.source import Progress, Source, situation, source_of
from askgraph.parsers.vocabulary import Floats
from askgraph.training.lessons import Lesson
from askgraph.training.translation.gold import gold_query, stand_ins

_LONGEST_QUESTION = 40


@dataclass(frozen=True)
class Sample:
    source: Source
    by_name: csr_array
    """By [word, relation]."""
    targets: Ids
    """Token numbers."""
    first_step: int
    left: Floats
    distances: Ids
    situations: Floats
    allowed: list[Ids] | None
    """None if the graph does not hold the query's facts."""
    has_stand_ins: bool
    origin: str


def samples_of(
    lessons: Iterable[Lesson], graph: Graph, linker: Linker, classifier: RelationClassifier
) -> list[Sample]:
    """Without the lessons whose query the decoder cannot write."""
    table, samples = StepTable(classifier.vocabulary), []
    for lesson in lessons:
        if lesson.query is None and lesson.example is None:
            continue
        view = graph.view()
        question = linker.link(lesson.question, view)
        if 0 < len(question.tokens) <= _LONGEST_QUESTION:
            sample = _sample(lesson, Ground(Evidence(question, classifier), view), table)
            samples += [sample] if sample else []
    return samples


def _sample(lesson: Lesson, ground: Ground, table: StepTable) -> Sample | None:
    query, evidence = gold_query(lesson, ground), ground.evidence
    if query is None or any(table.number(step) < 0 for step in query.steps()):
        return None
    made_up = list(stand_ins(lesson, query, ground))
    pointers = pointers_in(evidence.question, ground.cues, made_up + ground.anchors)
    tokens = tokens_of(query, pointers)
    if tokens is None or len(tokens) > LONGEST:
        return None
    numbering = Tokens(pointers, table)
    guides = None if made_up else _guides(tokens, numbering, Guide.start(ground, table, pointers))
    progress = [Progress.start(ground)]
    for token in tokens[:-1]:
        progress.append(progress[-1].then(token, ground, table))
    source = source_of(ground, table, pointers)
    # Half precision, since tens of thousands of samples are held at once.
    source = replace(
        source,
        states=source.states.astype(np.float16),
        relation_traits=source.relation_traits.astype(np.float16),
    )
    return Sample(
        source,
        csr_array(evidence.by_name.T),
        np.array([numbering.number(token) for token in tokens], np.int32),
        numbering.first_step,
        np.stack([p.left for p in progress], dtype=np.float32),
        np.stack([p.distances for p in progress]),
        np.stack(list(map(situation, guides)) if guides else [situation(None)] * len(tokens)),
        [numbering.allowed(guide).astype(np.int32) for guide in guides] if guides else None,
        bool(made_up),
        lesson.source,
    )


def _guides(tokens: list[Token], numbering: Tokens, start: Guide) -> list[Guide] | None:
    """The guide before each token, if it allows them all."""
    guides = [start]
    for token in tokens:
        if numbering.number(token) not in numbering.allowed(guides[-1]):
            return None
        if (following := guides[-1].then(token)) is None:
            return None
        guides.append(following)
    return guides[:-1]
