"""The translator's weights, and the arrays that they are applied to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from askgraph.graphs.edges import Ids
from askgraph.parsers.translate.network import Question
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.translate.source import Source
from askgraph.parsers.vocabulary import Floats
from askgraph.parsers.weights import pack, unpack

TRANSLATOR_FILE = "translator.npz"


@dataclass
class TranslatorModel:
    words: list[str]
    relations: list[str]
    """Those with rows of their own in the weights. Row 0 stands for all others."""
    weights: dict[str, Floats]

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, 1)}

    def own_rows(self, table: StepTable) -> Ids:
        """For each step, its row of `relations`: one for each direction."""
        known = {relation: number for number, relation in enumerate(self.relations)}
        relations = np.array([known.get(r, -1) for r in table.vocabulary.predicates], np.int32)
        steps = np.arange(table.count, dtype=np.int32)
        numbers = relations[table.rows(steps)]
        return np.where(numbers >= 0, 1 + 2 * numbers + steps % 2, 0).astype(np.int32)

    def question(
        self, sources: Sequence[Source], likeness: Sequence[Floats], steps: Ids
    ) -> Question:
        """`likeness` is by [word + trait, step], for the sorted step numbers `steps`."""
        profiles = padded([source.profiles + 1 for source in sources]) - 1
        present = (profiles >= 0).astype(np.float32)
        lengths = [len(source.words) for source in sources]
        return Question(
            padded([source.states for source in sources]).astype(np.float32),
            padded([np.array([self._word_ids.get(w, 0) for w in s.words]) for s in sources]),
            padded([source.word_traits for source in sources]),
            padded([np.ones(length, np.float32) for length in lengths]),
            np.concatenate(
                (
                    padded([rows[:n] for rows, n in zip(likeness, lengths, strict=True)]),
                    np.stack([rows[n:] for rows, n in zip(likeness, lengths, strict=True)]),
                ),
                axis=1,
                dtype=np.float32,
            ),
            padded([source.spans for source in sources]),
            padded([source.pointer_traits for source in sources]),
            steps.searchsorted(profiles).clip(max=len(steps) - 1),
            present / np.maximum(present.sum(axis=2, keepdims=True), 1),
        )

    def save(self, folder: Path) -> None:
        arrays = {f"w_{name}": array.astype(np.float16) for name, array in self.weights.items()}
        names = {"words": pack(self.words), "relations": pack(self.relations)}
        np.savez_compressed(folder / TRANSLATOR_FILE, allow_pickle=False, **names, **arrays)

    @classmethod
    def load(cls, folder: Path) -> "TranslatorModel":
        with np.load(folder / TRANSLATOR_FILE) as stored:
            weights = {n[2:]: stored[n].astype(np.float32) for n in stored.files if n[:2] == "w_"}
            return cls(unpack(stored["words"]), unpack(stored["relations"]), weights)


def step_inputs(table: StepTable, steps: Ids) -> tuple[Floats, Ids]:
    """The meaning of each step, and its form with its direction."""
    return table.vocabulary.meanings[table.rows(steps)], 2 * table.forms(steps) + steps % 2


def padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Stacked, with zeros where they differ in size."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for target, array in zip(stacked, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return stacked
