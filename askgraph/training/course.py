"""One graph's training questions, divided between the models.

The span model and the relation classifier learn from `wording`. The ranker learns from `ranking`,
which they have not seen, so that it trusts them as much as they deserve on new questions.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from askgraph.evaluation.questions import Example
from askgraph.evaluation.staging import given_topics
from askgraph.graphs.base import Graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.linking.linker import Linker
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.search.candidate import Candidate
from askgraph.parsers.subgraphs import classifier_for
from askgraph.progress import progress
from askgraph.training.generation import generate
from askgraph.training.lessons import Lesson, generated_lesson, written_lesson
from askgraph.training.supervision import Marked, marked_candidates

Linked = tuple[Lesson, LinkedQuestion]

_RANKED_A_FILE = 1200
_UNANSWERABLE_A_FILE = 300
# One file's favourite query must not drown the rest.
_MOST_ALIKE = 300
_UNTRAINED_SHARE = 0.2


@dataclass(frozen=True)
class Course:
    graph: Graph
    wording: list[Lesson]
    ranking: list[Lesson]


def plan_course(
    graph: Graph,
    files: Mapping[str, Sequence[Example]],
    generated: tuple[int, int],
    seed: int,
    paraphrased: bool = True,
) -> Course:
    """`generated` is how many questions to generate for wording, and for ranking."""
    view, shuffler = graph.view(), random.Random(seed)
    course = Course(graph, [], [])
    for source, examples in files.items():
        lessons = [written_lesson(e, view, source) for e in progress(examples, f"Reading {source}")]
        shuffler.shuffle(lessons)
        most = len(lessons) // 2
        answerable = [k for k in lessons if k.has_answers][: min(_RANKED_A_FILE, most)]
        unanswerable = [k for k in lessons if k.is_unanswerable]
        held_out = answerable + unanswerable[: min(_UNANSWERABLE_A_FILE, len(answerable) // 4)]
        course.ranking.extend(held_out)
        taken = set(map(id, held_out))
        course.wording.extend(_balanced([k for k in lessons if id(k) not in taken]))
    if isinstance(graph, EmbeddedGraph):
        questions = generate(graph, sum(generated), seed, paraphrased=paraphrased)
        made = [generated_lesson(question, view) for question in questions]
        shuffler.shuffle(made)
        cut = len(made) * generated[0] // sum(generated)
        course.wording.extend(made[:cut])
        course.ranking.extend(made[cut:])
    shuffler.shuffle(course.ranking)
    return course


def _balanced(lessons: list[Lesson]) -> Iterator[Lesson]:
    seen: Counter[object] = Counter()
    for lesson in sorted(lessons, key=lambda lesson: lesson.names is None):
        if lesson.outline is not None:
            shape = frozenset(path for paths in lesson.outline.paths.values() for path in paths)
            seen[shape] += 1
            if seen[shape] > _MOST_ALIKE:
                continue
        yield lesson


def link_lessons(lessons: Sequence[Lesson], graph: Graph, linker: Linker) -> list[Linked]:
    linked = []
    for lesson in progress(lessons, "Linking"):
        view = lesson.view(graph)
        given = given_topics(lesson.example.posed, view, linker) if lesson.example else None
        linked.append((lesson, linker.link(lesson.question, view, given)))
    return linked


def searched(
    lesson: Lesson,
    question: LinkedQuestion,
    graph: Graph,
    classifier: RelationClassifier,
    one_hop: bool = False,
    untrained: bool = False,
) -> tuple[Marked, list[Candidate]] | None:
    """`marked_candidates`, on the graph or on the lesson's own subgraph."""
    view = lesson.view(graph)
    if view.graph is not graph:
        classifier = classifier_for(view.graph, classifier.model)
    return marked_candidates(lesson, question, view, classifier, one_hop, untrained)


def mark_lessons(
    linked: Sequence[Linked],
    graph: Graph,
    classifier: RelationClassifier,
    one_hop: bool,
    seed: int,
    for_any_graph: bool = False,
) -> list[Marked]:
    """With `for_any_graph`, some questions are searched as if the graph had not been trained on."""
    dice, marked = random.Random(seed), []
    for lesson, question in progress(linked, "Searching"):
        untrained = for_any_graph and dice.random() < _UNTRAINED_SHARE
        found = searched(lesson, question, graph, classifier, one_hop, untrained)
        if found is not None:
            marked.append(found[0])
    return marked
