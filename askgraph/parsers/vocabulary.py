"""How a graph's relations are called, as vectors: the evidence that carries over to any graph."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from numpy.typing import NDArray

from askgraph.encoder import load_encoder
from askgraph.graphs.base import Graph, Relation
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.graphs.spelling import name_words
from askgraph.linking.english import FUNCTION_WORDS, singulars
from askgraph.linking.grading import GRADES
from askgraph.query.dialects import WDT, in_form
from askgraph.query.model import Step

Floats = NDArray[np.float32]

_DESCRIPTION = Relation("description", ("definition", "meaning", "means"), "what or who it is")
_MOST_ALIASES = 40
_ALIAS_WEIGHT = 0.85
# Cosines of unrelated words stay below the first; forms of one word reach the second.
_UNRELATED, _SAME = 0.42, 0.85
_REMEMBERED_WORDS = 3000


class Vocabulary:
    """Each relation has a row. A *sense* is a relation with a direction: `2 * row + inverse`."""

    def __init__(self, graph: Graph) -> None:
        dialect = graph.dialect
        relations = {**graph.relations, **{key: graph.relation(key) for key in dialect.unions}}
        self.description = "|".join(dialect.descriptions)
        relations[self.description] = _DESCRIPTION
        self.predicates = list(relations)
        self.labels = [relation.label for relation in relations.values()]
        self.rows = {predicate: row for row, predicate in enumerate(self.predicates)}
        self.rows |= dict.fromkeys(dialect.descriptions, self.rows[self.description])
        self._encoder = load_encoder()
        self._index_words(list(relations.values()))
        self.meanings, self.label_vectors, self._word_vectors = self._vectors(
            list(relations.values()), graph.folder
        )
        self._similar = lru_cache(_REMEMBERED_WORDS)(self._compare_word)
        self._senses: tuple[Sequence[str], Ids] = ((), np.empty(0, np.int32))

    def _index_words(self, relations: list[Relation]) -> None:
        """Lay the words of every name of every relation end to end."""
        self._words: dict[str, int] = {}
        entries: list[int] = []
        name_starts: list[int] = []
        first_names, weights = [], []
        for relation in relations:
            first_names.append(len(name_starts))
            for place, name in enumerate((relation.label, *relation.aliases[:_MOST_ALIASES])):
                words = name_words(name.partition(" (")[0]) or ["?"]
                words = [word for word in words if word not in FUNCTION_WORDS] or words
                name_starts.append(len(entries))
                entries += (self._words.setdefault(word, len(self._words)) for word in words)
                weight = 1.0 if place == 0 else _ALIAS_WEIGHT if len(words) == 1 else 0.7
                weights += [weight] * len(words)
        self._entries, self._entry_weights = np.array(entries), np.array(weights, np.float32)
        self._name_starts, self._first_names = np.array(name_starts), np.array(first_names)
        self._name_lengths = np.diff(self._name_starts, append=len(entries)).astype(np.float32)

    def _vectors(self, relations: list[Relation], folder: Path) -> tuple[Floats, Floats, Floats]:
        """Encoding takes seconds for a large vocabulary, so it is kept beside the graph."""
        digest = hashlib.sha256(json.dumps([relations, list(self._words)]).encode()).hexdigest()
        path = folder / f"vocabulary-{digest[:16]}.npy"
        if not path.exists():
            encode = self._encoder.encode
            labels = encode([relation.label for relation in relations])
            meanings = labels.copy()
            for texts in (
                [", ".join(relation.aliases[:12]) for relation in relations],
                [relation.description[:120] for relation in relations],
            ):
                rows = [row for row, text in enumerate(texts) if text]
                meanings[rows] += 0.6 * encode([texts[row] for row in rows])
            meanings /= np.linalg.norm(meanings, axis=1, keepdims=True)
            vectors = np.concatenate((meanings, labels, encode(list(self._words))))
            folder.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=folder, delete=False) as file:
                np.save(file, vectors.astype(np.float16))
            Path(file.name).replace(path)
        stored, count = np.load(path).astype(np.float32), len(relations)
        return stored[:count], stored[count : 2 * count], stored[2 * count :]

    def sense(self, step: Step) -> int:
        """-1 for a relation that is not in the vocabulary."""
        row = self.rows.get(in_form(step.relation, WDT))
        return -1 if row is None else 2 * row + step.inverse

    def step(self, sense: int) -> Step:
        return Step(self.predicates[sense >> 1], bool(sense & 1))

    def senses(self, edges: EdgeIndex) -> Ids:
        """The sense of each of the index's steps."""
        relations, senses = self._senses
        if relations is not edges.relations or len(senses) != 2 * len(relations):
            steps = map(edges.step, range(2 * len(edges.relations)))
            senses = np.array([self.sense(step) for step in steps], np.int32)
            self._senses = (edges.relations, senses)
        return senses

    def _cosines(self, word: str) -> Floats:
        known = self._words.get(word)
        vector = self._encoder.encode([word])[0] if known is None else self._word_vectors[known]
        cosines: Floats = self._word_vectors @ vector
        return cosines

    def _compare_word(self, word: str) -> tuple[Ids, Floats, Floats]:
        """The names' words that are like this one, how much so, and its likeness to each row."""
        likeness = ((self._cosines(word) - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1)
        grade = GRADES.get(word)
        for forms, least in ((singulars(word), 1.0), (grade.measures if grade else (), 0.8)):
            numbers = [self._words[form] for form in forms if form in self._words]
            likeness[numbers] = np.maximum(likeness[numbers], least)
        by_entry = likeness[self._entries] * self._entry_weights
        by_row = np.maximum.reduceat(by_entry, self._name_starts[self._first_names])
        alike = likeness.nonzero()[0].astype(np.int32)
        return alike, likeness[alike], by_row

    def likeness(self, word: str) -> Floats:
        """How well each relation's names account for the word, from 0 to 1."""
        return self._similar(word)[2]

    def names_present(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """How much of each relation's label, and of its best-matching name, the words hold."""
        present = np.zeros(len(self._words), np.float32)
        for word in words:
            alike, likeness, _ = self._similar(word)
            present[alike] = np.maximum(present[alike], likeness)
        shares = np.add.reduceat(present[self._entries], self._name_starts) / self._name_lengths
        # A whole name of several words says more than one of a single word.
        strengths = shares * (1 + 0.1 * (self._name_lengths > 1)).astype(np.float32)
        return shares[self._first_names], np.maximum.reduceat(strengths, self._first_names)
