"""The relation classifier: which relation, in which direction, a wording asks for.

It reads the question's sentence vector and its word n-grams around one span. One head scores a
relation by its meaning alone, and so works on any graph. The other adds what training taught
about that very relation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from askgraph.linking.mentions import LinkedQuestion, Range
from askgraph.parsers.vocabulary import Floats, Vocabulary
from askgraph.parsers.weights import pack, unpack

PHRASES_FILE = "phrases.npz"
HOPS = 3
"""Roles 0 to 2 are the hops away from a span."""
ANYWHERE = HOPS
"""The role of a relation anywhere in the query."""
NOTHING = -1
"""The last column of the scores: the span is not used, or the path has ended."""
_TELLING_SHARE, _SOME_SHARE = 0.45, 0.25

Slot = tuple[Range | None, int]
"""A span, or none, and a role."""


def masked_words(question: LinkedQuestion, span: Range | None = None) -> list[str]:
    """The words, with "*" for each name and "@" for the span."""
    words: list[str] = []
    for index, token in enumerate(question.tokens):
        word = "0" if token.word.isdigit() else token.word
        if span and span[0] <= index < span[1]:
            word = "@"
        elif token.in_name > 0.5:
            word = "*"
        if word and not (word in ("@", "*") and words[-1:] == [word]):
            words.append(word)
    return words


def masked_text(question: LinkedQuestion) -> str:
    return " ".join(masked_words(question)).replace("*", "X")


def wording_features(question: LinkedQuestion, span: Range | None) -> list[str]:
    words = ["^", *masked_words(question, span), "$"]
    features = words[1:-1] + [f"{a} {b}" for a, b in zip(words, words[1:], strict=False)]
    features += [f"{word[:4]}~" for word in words if len(word) > 4]
    if span is not None:
        at = words.index("@")
        features += [f"<{word}" for word in words[max(at - 4, 1) : at]]
        features += [f">{word}" for word in words[at + 1 : at + 5]]
        features += [" ".join(words[max(at - 2, 0) : at + 1]), " ".join(words[at : at + 3])]
        inside = question.tokens[slice(*span)]
        features += [f"@{token.word}" if token.in_name <= 0.5 else "@*" for token in inside]
    return list(dict.fromkeys(features))


@dataclass
class PhraseModel:
    features: list[str]
    relations: list[str]
    weights: dict[str, Floats]
    """`features`, `sentence`, `roles`, `role_bias`, `by_meaning`, `by_sense` and `nothing`."""
    word_relations: dict[str, list[tuple[int, float]]]
    """For a word, the share of its training questions that used each relation."""

    @cached_property
    def feature_ids(self) -> dict[str, int]:
        return {feature: index for index, feature in enumerate(self.features)}

    def known_features(self, features: Sequence[str]) -> list[int]:
        return [self.feature_ids[feature] for feature in features if feature in self.feature_ids]

    def save(self, folder: Path) -> None:
        pairs = [(w, *pair) for w, pairs in self.word_relations.items() for pair in pairs]
        np.savez_compressed(
            folder / PHRASES_FILE,
            allow_pickle=False,
            feature_names=pack(self.features),
            relation_names=pack(self.relations),
            words=pack([word for word, _, _ in pairs]),
            shares=np.array([pair[1:] for pair in pairs], np.float32),
            **{f"w_{name}": array.astype(np.float16) for name, array in self.weights.items()},
        )

    @classmethod
    def load(cls, folder: Path) -> "PhraseModel":
        with np.load(folder / PHRASES_FILE) as stored:
            word_relations: dict[str, list[tuple[int, float]]] = {}
            for word, (relation, share) in zip(
                unpack(stored["words"]), stored["shares"].tolist(), strict=True
            ):
                word_relations.setdefault(word, []).append((int(relation), share))
            weights = {n[2:]: stored[n].astype(np.float32) for n in stored.files if n[:2] == "w_"}
            features, relations = (
                unpack(stored["feature_names"]),
                unpack(stored["relation_names"]),
            )
        return cls(features, relations, weights, word_relations)


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logs


class RelationClassifier:
    """A phrase model, applied to one graph's relations."""

    def __init__(self, model: PhraseModel, vocabulary: Vocabulary) -> None:
        self.model, self.vocabulary = model, vocabulary
        weights = model.weights
        width = weights["nothing"].shape[1]
        self._rows = [vocabulary.rows.get(relation, -1) for relation in model.relations]
        rows = np.array(self._rows, int)
        self.is_trained = np.zeros(len(vocabulary.predicates), bool)
        self.is_trained[rows[rows >= 0]] = True
        self._is_familiar = self.is_trained.mean() > 0.5
        by_sense = np.zeros((len(vocabulary.predicates), 2 * width), np.float32)
        by_sense[rows[rows >= 0]] = weights["by_sense"].reshape(-1, 2 * width)[rows >= 0]
        by_meaning = vocabulary.meanings @ weights["by_meaning"]
        self._heads = np.concatenate(
            [
                np.vstack((senses.reshape(-1, width), nothing))
                for senses, nothing in zip(
                    (by_meaning, by_meaning + by_sense), weights["nothing"], strict=True
                )
            ]
        )

    def scores(self, question: LinkedQuestion, sentence: Floats, slots: Sequence[Slot]) -> Floats:
        """Log-probabilities by [slot, head, sense]; head 0 goes by meaning, head 1 by training."""
        weights = self.model.weights
        inputs = dict.fromkeys((span for span, _ in slots), sentence @ weights["sentence"])
        for span in inputs:
            if ids := self.model.known_features(wording_features(question, span)):
                inputs[span] = inputs[span] + weights["features"][ids].sum(axis=0) / len(ids) ** 0.5
        roles, bias = weights["roles"], weights["role_bias"]
        hidden = np.maximum([inputs[span] @ roles[role] + bias[role] for span, role in slots], 0)
        return log_softmax((hidden @ self._heads.T).reshape(len(slots), 2, -1))

    def is_foreign(self, word: str) -> bool:
        """Whether the word went with particular relations in training, and this graph has none."""
        pairs = self.model.word_relations.get(word, ())
        is_telling = any(share > _TELLING_SHARE for _, share in pairs)
        return (
            is_telling
            and self._is_familiar
            and all(self._rows[r] < 0 for r, share in pairs if share > _SOME_SHARE)
        )

    def learned_likeness(self, word: str) -> list[tuple[int, float]]:
        """The rows of the relations that this word went with in training, and how often."""
        pairs = self.model.word_relations.get(word, ())
        return [
            (self._rows[relation], share) for relation, share in pairs if self._rows[relation] >= 0
        ]
