"""`askgraph train`: fits the shipped models further, to one graph and its questions."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.graphs.base import Graph
from askgraph.graphs.manifest import locked
from askgraph.graphs.sandbox import run_limited
from askgraph.linking.linker import LearnedNames, Linker
from askgraph.parsers.models import (
    CURRENT_FILE,
    FORMAT,
    Scorer,
    save_models,
    shipped_models,
    trained_folder,
)
from askgraph.parsers.phrases import PhraseModel, RelationClassifier
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.progress import progress
from askgraph.query.checking import check_query
from askgraph.training.course import Linked, link_lessons, mark_lessons, plan_course
from askgraph.training.fit_names import fit_names
from askgraph.training.fit_phrases import Wordings, fit_phrases
from askgraph.training.fit_scorer import fit_scorer
from askgraph.training.outline import outline_of_query
from askgraph.training.supervision import marked_candidates

_GENERATED, _GENERATED_ALONE = (2000, 700), (6000, 2000)
_FIRST_SEARCHES = 1200
_ANSWERS_WANTED, _MOST_ANSWERS = 1500, 500
_QUERY_SECONDS, _MOST_FAILURES = 2, 40
_EPOCHS = 4
_ROUNDS = 120


@dataclass(frozen=True)
class Report:
    graph: str
    questions: int
    searched: int
    reached: int
    seconds: float

    def __str__(self) -> str:
        text = f"Trained {self.graph} in {self.seconds:.0f} s. Questions: {self.questions:,}."
        if self.searched:
            text += (
                f" The search reached the answers of {self.reached:,} of {self.searched:,} tried."
            )
        return text


def train_graph(graph: Graph, examples: Sequence[Example], seed: int = 0) -> Report:
    """Training starts from the shipped models, and replaces the graph's own only at its end."""
    began, shipped = time.perf_counter(), shipped_models()
    usable = [
        example
        for example in examples
        if (example.sparql or example.answers is not None)
        and len(example.question) <= LONGEST_QUESTION
    ]
    if examples and not usable:
        raise AskgraphError("None of the questions has a query or answers to learn from.")
    generated = _GENERATED if usable else _GENERATED_ALONE
    course = plan_course(graph, {"questions": _with_answers(usable, graph)}, generated, seed)
    vocabulary, dialect = Vocabulary(graph), graph.dialect.name
    wording = link_lessons(course.wording, graph, shipped.linker)
    names = {
        dialect: {**shipped.learned_names.get(dialect, {}), **fit_names(wording, graph.view())}
    }
    ranking = link_lessons(course.ranking, graph, Linker(shipped.spans, names))

    def fitted(*linked: Linked) -> PhraseModel:
        return fit_phrases([Wordings.of(vocabulary, linked)], shipped.phrases, _EPOCHS, seed)

    # Weak supervision: the queries that are found teach wording, which helps to find more.
    known = [pair for pair in wording if pair[0].outline is not None]
    weak = [pair for pair in wording if pair[0].outline is None and pair[0].has_answers]
    phrases, found = fitted(*known), []
    for batch in (weak[:_FIRST_SEARCHES], weak) if weak else ():
        found = _with_queries(batch, graph, RelationClassifier(phrases, vocabulary), shipped.rank)
        phrases = fitted(*known, *found)

    classifier, scorers = RelationClassifier(phrases, vocabulary), {}
    marked = mark_lessons(ranking, graph, classifier, False, seed)
    written = [q for q in marked if q.is_written and not q.is_unanswerable]
    reached = len(found) + sum(bool(question.gold.any()) for question in written)
    searched = len(weak) + sum(bool(k.example and k.has_answers) for k, _ in ranking)
    if searched and not reached:
        raise AskgraphError(
            f"No query on {graph.name} gives the answers of any of these questions, so nothing was"
            " trained. Are they about this graph?"
        )
    scorers["rank"] = fit_scorer(marked, _ROUNDS, seed, shipped.rank)
    one_hop = mark_lessons(ranking, graph, classifier, True, seed)
    scorers["classify"] = fit_scorer(one_hop, _ROUNDS // 2, seed, shipped.classify)

    unexplained = [pair for pair in ranking if pair[0].outline is None and pair[0].has_answers]
    found += _with_queries(unexplained, graph, classifier, scorers["rank"])
    _install(graph, names, fitted(*known, *found, *ranking), scorers)
    return Report(graph.name, len(usable), searched, reached, time.perf_counter() - began)


def _with_answers(examples: list[Example], graph: Graph) -> list[Example]:
    """Run the queries that came without answers, as many as the ranker has use for."""
    examples, failures = list(examples), 0
    wanted = _ANSWERS_WANTED - sum(bool(example.answers) for example in examples)
    bare = [index for index, example in enumerate(examples) if example.answers is None]
    for index in progress(bare[: max(wanted, 0)], "Running their queries"):
        try:
            sparql = check_query(examples[index].sparql or "", graph.dialect)
            table = run_limited(graph.view(), sparql, _MOST_ANSWERS, _QUERY_SECONDS)
        except AskgraphError:
            # The query still teaches wording. Slow ones must not add up, though.
            if (failures := failures + 1) == _MOST_FAILURES:
                break
            continue
        answers = frozenset(row[0].value for row in table.rows if row and row[0] is not None)
        if answers and table.complete:
            examples[index] = replace(examples[index], answers=answers)
    return examples


def _with_queries(
    linked: Sequence[Linked], graph: Graph, classifier: RelationClassifier, scorer: Scorer
) -> list[Linked]:
    """The questions whose answers some candidate gives, each with the likeliest such query."""
    found = []
    for lesson, question in progress(linked, "Searching for queries"):
        result = marked_candidates(lesson, question, graph.view(), classifier)
        if result is not None and len(gold := np.flatnonzero(result[0].gold)):
            best = result[1][gold[scorer.ranker.predict(result[0].table.rows[gold]).argmax()]]
            outline = outline_of_query(best.query, graph.dialect)
            found.append((replace(lesson, outline=outline), question))
    return found


def _install(
    graph: Graph, names: LearnedNames, phrases: PhraseModel, scorers: dict[str, Scorer]
) -> None:
    with locked(graph.folder):
        old = trained_folder(graph)
        folder = Path(tempfile.mkdtemp(prefix=f"models-{FORMAT}-", dir=graph.folder))
        save_models(folder, shipped_models().spans, names, phrases, scorers)
        (folder / CURRENT_FILE).write_text(folder.name)
        (folder / CURRENT_FILE).replace(graph.folder / CURRENT_FILE)
        if old is not None and old.name.startswith("models-"):
            shutil.rmtree(old, ignore_errors=True)
