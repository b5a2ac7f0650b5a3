"""The relation classifier for a subgraph, whose relations differ with every question."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from askgraph.encoder import DIMENSIONS, load_encoder
from askgraph.graphs.base import Graph, Relation
from askgraph.graphs.memory import MemoryGraph
from askgraph.parsers.phrases import PhraseModel, RelationClassifier
from askgraph.parsers.vocabulary import Floats, Vocabulary

_REMEMBERED_TEXTS = 50_000
_DESCRIPTION_WEIGHT = 0.6


def classifier_for(graph: Graph, model: PhraseModel) -> RelationClassifier:
    return RelationClassifier(model, vocabulary_for(graph))


def vocabulary_for(graph: Graph) -> Vocabulary:
    return _PassingVocabulary(graph) if isinstance(graph, MemoryGraph) else Vocabulary(graph)


class _PassingVocabulary(Vocabulary):
    """Remembers the vector of each text, where a lasting graph keeps one file for them all."""

    def _vectors(self, relations: list[Relation], folder: Path) -> tuple[Floats, Floats, Floats]:
        labels = _encoded([relation.label for relation in relations])
        about = _encoded([relation.description or relation.label for relation in relations])
        meanings = labels + np.float32(_DESCRIPTION_WEIGHT) * about
        meanings /= np.linalg.norm(meanings, axis=1, keepdims=True)
        return meanings, labels, _encoded(list(self._words))

    def _cosines(self, word: str) -> Floats:
        cosines: Floats = self._word_vectors @ _vector(word)
        return cosines


def _encoded(texts: list[str]) -> Floats:
    return np.array([_vector(text) for text in texts], np.float32).reshape(-1, DIMENSIONS)


@lru_cache(_REMEMBERED_TEXTS)
def _vector(text: str) -> Floats:
    """One at a time: in a batch, the quantised encoder lets one record affect another."""
    vector: Floats = load_encoder().encode([text])[0]
    return vector
