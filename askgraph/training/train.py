"""`askgraph train`: fits the shipped models further, to one graph and its questions."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.evaluation.staging import subgraph_graph
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import open_graph
from askgraph.graphs.manifest import locked
from askgraph.graphs.memory import MemoryGraph, subgraphs_of
from askgraph.graphs.sandbox import run_limited
from askgraph.inference.knowledge import Knowledge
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
from askgraph.parsers.subgraphs import vocabulary_for
from askgraph.progress import progress
from askgraph.query.checking import check_query
from askgraph.training.course import Linked, link_lessons, mark_lessons, plan_course
from askgraph.training.fit_inference import fit_inference, with_trust
from askgraph.training.fit_names import fit_names
from askgraph.training.fit_order import fit_order
from askgraph.training.fit_phrases import Wordings, fit_phrases
from askgraph.training.fit_scorer import fit_scorer
from askgraph.training.generation.pairs import generate_pairs
from askgraph.training.selection import select
from askgraph.training.translation.train import train_translator
from askgraph.training.weak import with_queries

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
    chosen: int
    searched: int
    reached: int
    seconds: float
    inference: str
    translation: str

    def __str__(self) -> str:
        text = f"Trained {self.graph} in {self.seconds:.0f} s"
        text += f". Questions: {self.questions:,}" if self.questions else " on generated questions"
        text += f", of which {self.chosen:,} were used." if self.chosen < self.questions else "."
        if self.searched:
            text += (
                f" The search reached the answers of {self.reached:,} of {self.searched:,} tried."
            )
        return f"{text} {self.inference} {self.translation}".strip()


def train_graph(
    graph: Graph | str,
    examples: Iterable[Example] = (),
    seed: int = 0,
    translator: bool = True,
    paraphrased: bool = True,
) -> Report:
    """Training starts from the shipped models, and replaces the graph's own only at its end.

    With no examples it generates all of its questions, which are `paraphrased` or worded by labels
    alone. Records with subgraphs train models of their own, which are kept under the graph's name.
    """
    began, selection = time.perf_counter(), select(examples, seed)
    if selection.offered and not selection.usable:
        raise AskgraphError("None of the questions has a query or answers to learn from.")
    if selection.on_graph and selection.on_subgraphs:
        raise AskgraphError(
            "Only some of the questions carry a subgraph. Train on each kind apart."
        )
    if selection.on_subgraphs:
        name = graph if isinstance(graph, str) else graph.name
        graph = _with_relations(subgraphs_of(name, is_new=True), selection.on_subgraphs)
    elif isinstance(graph, str):
        graph = open_graph(graph)
    chosen = selection.on_subgraphs or _with_answers(selection.on_graph, graph)
    if not chosen:
        generate_pairs(graph, 1, seed)  # Says why, if no question can be generated.
    searched, reached, knowledge = _fit(graph, chosen, seed, paraphrased)
    has_translator = translator and not selection.on_subgraphs
    translation = train_translator(graph, chosen, seed) if has_translator else ""
    seconds = time.perf_counter() - began
    counts = (selection.usable, len(chosen), searched, reached)
    return Report(graph.name, *counts, seconds, str(knowledge), translation)


def _with_relations(subgraphs: MemoryGraph, records: Sequence[Example]) -> MemoryGraph:
    """A graph of no facts that has every relation of the records, for the classifier to learn."""
    graphs = (subgraph_graph(subgraphs, record.posed) for record in records)
    relations = sorted({name for graph in graphs for name in graph.subgraph.relations})
    return subgraphs.holding(replace(subgraphs.subgraph, relations=relations))


def _fit(
    graph: Graph, examples: Sequence[Example], seed: int, paraphrased: bool
) -> tuple[int, int, Knowledge]:
    """Says how many questions were searched, and for how many that reached the answers."""
    shipped, generated = shipped_models(), _GENERATED if examples else _GENERATED_ALONE
    course = plan_course(graph, {"questions": examples}, generated, seed, paraphrased)
    vocabulary, dialect = vocabulary_for(graph), graph.dialect.name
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
        found = with_queries(batch, graph, RelationClassifier(phrases, vocabulary), shipped.rank)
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
    found += with_queries(unexplained, graph, classifier, scorers["rank"])
    outlined = [*known, *found, *(pair for pair in ranking if pair[0].outline is not None)]
    lessons = [lesson for lesson, _ in outlined]
    knowledge = replace(fit_inference(graph, lessons, seed), rarest_first=fit_order(graph, lessons))
    knowledge = with_trust(knowledge, graph, ranking, classifier)
    _install(graph, names, fitted(*outlined), scorers, knowledge)
    return searched, reached, knowledge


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


def _install(
    graph: Graph,
    names: LearnedNames,
    phrases: PhraseModel,
    scorers: dict[str, Scorer],
    knowledge: Knowledge,
) -> None:
    with locked(graph.folder):
        graph.folder.mkdir(exist_ok=True)
        old = trained_folder(graph)
        folder = Path(tempfile.mkdtemp(prefix=f"models-{FORMAT}-", dir=graph.folder))
        save_models(folder, shipped_models().spans, names, phrases, scorers)
        knowledge.save(folder)
        (folder / CURRENT_FILE).write_text(folder.name)
        (folder / CURRENT_FILE).replace(graph.folder / CURRENT_FILE)
        if old is not None and old.name.startswith("models-"):
            shutil.rmtree(old, ignore_errors=True)
