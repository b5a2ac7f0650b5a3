"""Trains the translator: further on one graph, or from nothing for the weights that ship."""

import random
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from askgraph.evaluation.questions import Example
from askgraph.graphs.base import Graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.manifest import locked
from askgraph.parsers.models import Models, models_for, shipped_models
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.translate.model import TRANSLATOR_FILE
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.progress import progress
from askgraph.training.generation import generate
from askgraph.training.lessons import generated_lesson, written_lesson
from askgraph.training.translation.samples import Sample, samples_of

_WITHOUT_TORCH = (
    "PyTorch is not installed, so `translate` was not trained, and keeps the shipped weights."
    " To train it too, install the extra: pip install '.[translate]'"
)
_MOST_WRITTEN, _GENERATED, _EPOCHS = 4000, 3000, 4
# People's wording is scarce, and a small file of it counts twice.
_SMALL_FILE = 5000


def course_of(
    graph: Graph,
    models: Models,
    files: Mapping[str, Sequence[Example]],
    most: int,
    generated: int,
    seed: int,
) -> tuple[StepTable, list[Sample]]:
    """Up to `most` questions of each file, those with answers first, and generated ones."""
    classifier, view = RelationClassifier(models.phrases, Vocabulary(graph)), graph.view()
    samples: list[Sample] = []
    for name, examples in files.items():
        chosen = random.Random(seed).sample(examples, len(examples))
        chosen.sort(key=lambda example: not example.answers)
        lessons = (
            written_lesson(e, view, name) for e in progress(chosen[:most], f"Reading {name}")
        )
        times = 2 if len(examples) < _SMALL_FILE else 1
        samples += samples_of(lessons, graph, models.linker, classifier) * times
    if isinstance(graph, EmbeddedGraph):
        made = progress(generate(graph, generated, seed), "Reading generated questions")
        lessons = (generated_lesson(question, view) for question in made)
        samples += samples_of(lessons, graph, models.linker, classifier)
    return StepTable(classifier.vocabulary), samples


def train_translator(graph: Graph, examples: Sequence[Example], seed: int) -> str:
    """Joins the models that were just trained for the graph, and says how it went."""
    if find_spec("torch") is None:
        return _WITHOUT_TORCH
    from askgraph.training.translation.fitting import fit_translator

    models = models_for(graph)
    table, samples = course_of(
        graph, models, {"questions": examples}, _MOST_WRITTEN, _GENERATED, seed
    )
    if not samples:
        return "`translate` could write the query of none of the questions, and was not trained."
    fitted = fit_translator([(table, samples)], shipped_models().translator, _EPOCHS, seed)
    with locked(graph.folder), TemporaryDirectory(dir=graph.folder) as draft:
        fitted.save(Path(draft))
        Path(draft, TRANSLATOR_FILE).replace(models.folder / TRANSLATOR_FILE)
    return f"`translate` learned from {len(set(map(id, samples))):,} questions."
