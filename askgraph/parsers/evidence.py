"""All that one question's words say about a graph's relations, before any search."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from askgraph.encoder import load_encoder
from askgraph.linking.cues import LIGHT_WORDS, find_cues
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.mentions import LinkedQuestion, Range, Token
from askgraph.parsers.phrases import RelationClassifier, Slot, log_softmax, masked_text
from askgraph.parsers.vocabulary import Floats

_LEAST_LOG_PROBABILITY = -10.0


class Evidence:
    """With `untrained`, it is as on a graph whose relations no training question used."""

    def __init__(
        self, question: LinkedQuestion, classifier: RelationClassifier, untrained: bool = False
    ) -> None:
        self.question, self.classifier = question, classifier
        self.vocabulary = vocabulary = classifier.vocabulary
        self.is_trained = classifier.is_trained & (not untrained)
        self._untrained = untrained
        self.cues = find_cues(question)
        self._vectors: dict[int, Floats] = {}
        self.in_name = np.array([token.in_name for token in question.tokens], np.float32)
        self.constraining = self.vector(self.cues.constraining)
        importance = np.array([_importance(token) for token in question.tokens], np.float32)
        self.weights = np.maximum(importance, self.constraining * 0.8)
        """How much it matters that a reading accounts for each token."""

        shape = (len(vocabulary.predicates), len(question.tokens))
        self.by_name, self.by_training = np.zeros((2, *shape), np.float32)
        plain_words = []
        for index, token in enumerate(question.tokens):
            if token.word.isalpha() and token.word not in FUNCTION_WORDS and token.in_name < 0.9:
                plain_words.append(token.word)
                self.by_name[:, index] = vocabulary.likeness(token.word)
                for row, share in () if untrained else classifier.learned_likeness(token.word):
                    self.by_training[row, index] = share
        self.explains = np.maximum(self.by_name, (1.5 * self.by_training).clip(0, 0.95))
        """By [relation, token]: how well the relation accounts for the token."""
        self.label_present, self.name_present = vocabulary.names_present(plain_words)
        self.sentence, self._masked_states = load_encoder().read(masked_text(question))
        self.like_meaning = vocabulary.meanings @ self.sentence
        self.like_label = vocabulary.label_vectors @ self.sentence
        self._scores: dict[Slot, Floats] = {}
        self._affinities: dict[Slot, Floats] = {}
        self._named = np.append((2.5 * self.name_present**2 + self.label_present**2).repeat(2), 0)

    @cached_property
    def foreign(self) -> int:
        """Words such as "GDP", where training knew a relation that this graph does not have."""
        return sum(
            1 << index
            for index, token in enumerate(self.question.tokens)
            if token.in_name < 0.5 and self.classifier.is_foreign(token.word)
        )

    def word_states(self) -> Floats:
        """The sentence encoder's vector of each token. Those of one name share theirs."""
        states = np.zeros((len(self.question.tokens), len(self.sentence)), np.float32)
        place, was_name = -1, False
        for index, token in enumerate(self.question.tokens):
            if (is_name := token.in_name > 0.5) or token.word:
                place += not (is_name and was_name)
                states[index], was_name = self._masked_states[place], is_name
        return states

    def vector(self, mask: int) -> Floats:
        """A mask of tokens as ones and zeros."""
        if mask not in self._vectors:
            flags = [mask >> index & 1 for index in range(len(self.question.tokens))]
            self._vectors[mask] = np.array(flags, np.float32)
        return self._vectors[mask]

    def classify(self, slots: Sequence[Slot]) -> None:
        """Run the classifier on several slots at once, which is cheaper than one by one."""
        scores = self.classifier.scores(self.question, self.sentence, slots)
        if self._untrained:
            scores = _blurred(scores[:, :1], self.question.text).repeat(2, axis=1)
        self._scores.update(zip(slots, scores, strict=True))

    def scores(self, span: Range | None, role: int) -> Floats:
        """The classifier's log-probabilities, by [head, sense]."""
        if (span, role) not in self._scores:
            self.classify([(span, role)])
        return self._scores[span, role]

    def affinity(self, span: Range | None, role: int) -> Floats:
        """A rough score for each sense, which steers the search."""
        if (span, role) not in self._affinities:
            likely = self.scores(span, role).max(axis=0).clip(_LEAST_LOG_PROBABILITY)
            self._affinities[span, role] = 0.5 * likely + self._named * 0.6
        return self._affinities[span, role]


def _importance(token: Token) -> float:
    if not token.word:
        return 0.0
    if token.word in FUNCTION_WORDS:
        return 0.4 * token.in_name
    return max(0.25, token.in_name) if token.word in LIGHT_WORDS else 1.0


def _blurred(scores: Floats, seed: str) -> Floats:
    """The head that goes by meaning is less sharp on relations that it never saw."""
    noise = np.random.default_rng(list(seed.encode())).normal(0, 1.2, scores.shape[-1])
    return log_softmax((0.6 * scores + noise).astype(np.float32))
