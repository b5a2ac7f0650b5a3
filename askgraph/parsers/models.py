"""The trained models: those that ship, or those that `askgraph train` fitted to a graph."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph
from askgraph.linking.linker import LearnedNames, Linker
from askgraph.linking.spans import SpanModel
from askgraph.parsers.phrases import PhraseModel
from askgraph.parsers.translate.model import TRANSLATOR_FILE, TranslatorModel
from askgraph.parsers.vocabulary import Floats

SHIPPED = Path(__file__).parent.parent / "weights"
CURRENT_FILE = "models.txt"
"""In a graph's folder: the name of the subfolder that holds its trained models."""
LEARNED_NAMES_FILE = "names.json"
FORMAT = 1
"""Raised whenever the features change, since older trees would then misread them."""


class Trees:
    """Gradient-boosted trees, stored as LightGBM's text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.booster = lightgbm.Booster(model_str=text)

    def predict(self, rows: Floats) -> NDArray[np.float64]:
        return np.asarray(self.booster.predict(rows, num_threads=1), np.float64)


@dataclass(frozen=True)
class Scorer:
    """`ranker` orders a question's candidates; `judge` says whether the best one is right."""

    ranker: Trees
    judge: Trees

    def save(self, folder: Path, parser: str) -> None:
        (folder / f"{parser}-ranker.txt").write_text(self.ranker.text)
        (folder / f"{parser}-judge.txt").write_text(self.judge.text)

    @classmethod
    def load(cls, folder: Path, parser: str) -> "Scorer":
        return cls(
            *(Trees((folder / f"{parser}-{part}.txt").read_text()) for part in ("ranker", "judge"))
        )


class Models:
    """Each model is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def spans(self) -> SpanModel:
        return SpanModel(self.folder)

    @cached_property
    def learned_names(self) -> LearnedNames:
        names: LearnedNames = json.loads((self.folder / LEARNED_NAMES_FILE).read_text())
        return names

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.spans, self.learned_names)

    @cached_property
    def phrases(self) -> PhraseModel:
        return PhraseModel.load(self.folder)

    @property
    def has_own_translator(self) -> bool:
        """False after training without PyTorch: the shipped one then knows less than the rest."""
        return (self.folder / TRANSLATOR_FILE).exists()

    @cached_property
    def translator(self) -> TranslatorModel:
        return TranslatorModel.load(self.folder if self.has_own_translator else SHIPPED)

    @cached_property
    def rank(self) -> Scorer:
        return Scorer.load(self.folder, "rank")

    @cached_property
    def classify(self) -> Scorer:
        return Scorer.load(self.folder, "classify")


def save_models(
    folder: Path,
    spans: SpanModel,
    names: LearnedNames,
    phrases: PhraseModel,
    scorers: Mapping[str, Scorer],
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    spans.save(folder)
    (folder / LEARNED_NAMES_FILE).write_text(json.dumps(names, indent=0, sort_keys=True))
    phrases.save(folder)
    for parser, scorer in scorers.items():
        scorer.save(folder, parser)


@cache
def shipped_models() -> Models:
    return Models(SHIPPED)


def trained_folder(graph: Graph) -> Path | None:
    pointer = graph.folder / CURRENT_FILE
    return graph.folder / pointer.read_text().strip() if pointer.exists() else None


def models_for(graph: Graph) -> Models:
    folder = trained_folder(graph)
    if folder is None:
        return shipped_models()
    if not folder.name.startswith(f"models-{FORMAT}-") or not folder.is_dir():
        raise AskgraphError(
            f"The models trained for {graph.name} are missing or from another version of askgraph."
            f" Train again, or delete {graph.folder / CURRENT_FILE} to use the shipped ones."
        )
    return Models(folder)
