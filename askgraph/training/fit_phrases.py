"""Fits the relation classifier, in NumPy, so that the base install can train."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from askgraph.encoder import DIMENSIONS, load_encoder
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.phrases import (
    ANYWHERE,
    HOPS,
    NOTHING,
    PhraseModel,
    log_softmax,
    masked_text,
    wording_features,
)
from askgraph.parsers.vocabulary import Floats, Vocabulary
from askgraph.progress import progress
from askgraph.training.lessons import Lesson, gold_spans

_WIDTH, _HIDDEN = 96, 128
_BATCH = 256
_SAMPLED_SENSES = 250
_LEAST_USES = 3
_MOST_NEW_FEATURES = 45_000
_DROPOUT = 0.25
_RATES = {"features": 0.25, "by_sense": 0.08, "sentence": 0.04, "by_meaning": 0.03}


class _Target(NamedTuple):
    question: int
    features: list[str]
    role: int
    sense: int


@dataclass(frozen=True)
class Wordings:
    """One graph's training questions, as the classifier's inputs and targets."""

    vocabulary: Vocabulary
    sentences: Floats
    targets: list[_Target]
    words_and_rows: list[tuple[set[str], set[int]]]

    @classmethod
    def of(
        cls, vocabulary: Vocabulary, linked: Sequence[tuple[Lesson, LinkedQuestion]]
    ) -> "Wordings":
        linked = [pair for pair in linked if pair[0].outline is not None]
        targets = [
            t for number, pair in enumerate(linked) for t in _targets(number, *pair, vocabulary)
        ]
        texts = [masked_text(question) for _, question in linked]
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        sentences = load_encoder().encode(list(numbers))[[numbers[text] for text in texts]]
        words_and_rows = [
            (
                _relation_words(lesson, question),
                {vocabulary.sense(step) >> 1 for step in lesson.outline.steps} - {-1},
            )
            for lesson, question in linked
            if lesson.outline
        ]
        return cls(vocabulary, sentences, targets, words_and_rows)


def _relation_words(lesson: Lesson, question: LinkedQuestion) -> set[str]:
    """The words that name no entity of the query, and so may speak of its relations."""
    assert lesson.outline is not None
    spans = [
        span for term, span in gold_spans(lesson, question).items() if lesson.outline.paths[term]
    ]
    return {
        token.word
        for index, token in enumerate(question.tokens)
        if token.word.isalpha() and token.word not in FUNCTION_WORDS and token.in_name <= 0.5
        if not any(start <= index < end for start, end in spans)
    }


def _targets(
    number: int, lesson: Lesson, question: LinkedQuestion, vocabulary: Vocabulary
) -> Iterator[_Target]:
    assert lesson.outline is not None
    spans = gold_spans(lesson, question)
    whole = wording_features(question, None)
    for sense in sorted(vocabulary.sense(step) for step in lesson.outline.steps):
        if sense >= 0:
            yield _Target(number, whole, ANYWHERE, sense)
    for term, span in spans.items():
        features = wording_features(question, span)
        for path in filter(None, lesson.outline.paths[term]):
            senses = [vocabulary.sense(step) for step in path]
            if min(senses) >= 0:
                for role, sense in enumerate([*senses, NOTHING][:HOPS]):
                    yield _Target(number, features, role, sense)
    used = {span for term, span in spans.items() if lesson.outline.paths[term]}
    if len(used) >= sum(map(bool, lesson.outline.paths.values())):
        others = list(dict.fromkeys((k.start, k.end) for k in question.links))
        if others := [span for span in others if span not in used][:4]:
            yield _Target(
                number, wording_features(question, others[number % len(others)]), 0, NOTHING
            )


def fit_phrases(
    graphs: Sequence[Wordings], start: PhraseModel | None, epochs: int, seed: int
) -> PhraseModel:
    """Train from nothing, or go on from `start`, which is left as it is."""
    generator = np.random.default_rng(seed)
    model = _extended(graphs, start, generator)
    fitter = _Fitter(model, generator)
    tables = [_Tables(wordings, model) for wordings in graphs if wordings.targets]
    for epoch in progress(range(epochs), "Training the relation classifier", "passes"):
        batches = [(table, *batch) for table in tables for batch in table.batches(generator)]
        for index in generator.permutation(len(batches)):
            table, role, rows = batches[index]
            fitter.update(
                table, role, rows, pace=(0.5 if start else 1) * (1 - 0.7 * epoch / epochs)
            )
    model.word_relations = {
        **(start.word_relations if start else {}),
        **_word_relations(graphs, model),
    }
    return model


def _extended(
    graphs: Sequence[Wordings], start: PhraseModel | None, generator: np.random.Generator
) -> PhraseModel:
    def noise(*shape: int) -> Floats:
        return generator.normal(0, shape[-2] ** -0.5, shape).astype(np.float32)

    start = start or PhraseModel(
        [],
        [],
        {
            "features": np.zeros((0, _WIDTH), np.float32),
            "by_sense": np.zeros((0, _HIDDEN), np.float32),
            "sentence": noise(DIMENSIONS, _WIDTH) * 5,
            "roles": noise(ANYWHERE + 1, _WIDTH, _HIDDEN),
            "role_bias": np.full((ANYWHERE + 1, _HIDDEN), 0.1, np.float32),
            "by_meaning": noise(DIMENSIONS, 2 * _HIDDEN),
            "nothing": np.zeros((2, _HIDDEN), np.float32),
        },
        {},
    )
    uses: Counter[str] = Counter()
    relations = dict.fromkeys(start.relations)
    for wordings in graphs:
        by_question: dict[int, dict[str, None]] = defaultdict(dict)
        for target in wordings.targets:
            by_question[target.question] |= dict.fromkeys(target.features)
            if target.sense != NOTHING:
                relations[wordings.vocabulary.predicates[target.sense >> 1]] = None
        uses.update(feature for features in by_question.values() for feature in features)
    new = [f for f, n in uses.most_common() if n >= _LEAST_USES and f not in start.feature_ids]
    features = start.features + new[:_MOST_NEW_FEATURES]
    weights = {name: array.copy() for name, array in start.weights.items()}
    for name, rows in (("features", len(features)), ("by_sense", 2 * len(relations))):
        weights[name] = np.pad(weights[name], ((0, rows - len(weights[name])), (0, 0)))
    return PhraseModel(features, list(relations), weights, {})


class _Tables:
    def __init__(self, wordings: Wordings, model: PhraseModel) -> None:
        ids = [model.known_features(target.features) for target in wordings.targets]
        sizes = np.array([len(row) for row in ids])
        values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
        columns = np.array([column for row in ids for column in row], np.int32)
        shape = (len(ids), len(model.features))
        self.inputs = sparse.csr_array((values, columns, np.append(0, sizes.cumsum())), shape)
        self.questions, self.roles, self.senses = np.array(
            [(target.question, target.role, target.sense) for target in wordings.targets]
        ).T
        self.sentences, self.meanings = wordings.sentences, wordings.vocabulary.meanings
        known = {relation: index for index, relation in enumerate(model.relations)}
        self.model_rows = np.array([known.get(p, -1) for p in wordings.vocabulary.predicates])

    def batches(self, generator: np.random.Generator) -> Iterator[tuple[int, np.ndarray]]:
        for role in range(ANYWHERE + 1):
            rows = generator.permutation(np.flatnonzero(self.roles == role))
            for start in range(0, len(rows), _BATCH):
                yield role, rows[start : start + _BATCH]


class _Fitter:
    """Adagrad on a softmax over the batch's senses and a sample of the others."""

    def __init__(self, model: PhraseModel, generator: np.random.Generator) -> None:
        self.weights, self.generator = model.weights, generator
        self.squares = {name: np.full_like(array, 0.1) for name, array in model.weights.items()}

    def _descend(
        self, name: str, where: slice | int | np.ndarray, gradient: Floats, pace: float
    ) -> None:
        squares = self.squares[name][where] + gradient**2
        self.squares[name][where] = squares
        self.weights[name][where] -= pace * _RATES.get(name, 0.03) * gradient / np.sqrt(squares)

    def _dropped(self, array: Floats) -> Floats:
        kept = self.generator.random(array.shape, np.float32) > _DROPOUT
        return array * kept / np.float32(1 - _DROPOUT)

    def update(self, table: _Tables, role: int, rows: np.ndarray, pace: float) -> None:
        weights, gold = self.weights, table.senses[rows]
        count = len(table.meanings)
        wanted = np.unique(gold[gold != NOTHING] >> 1)
        sampled = self.generator.permutation(count)[: _SAMPLED_SENSES // 2]
        relations = np.union1d(wanted, sampled)
        # A sampled relation stands for all those that were left out.
        offsets = np.append(
            np.where(np.isin(relations, wanted), 0, np.log(count / len(sampled))).repeat(2), 0
        )
        labels = np.where(gold == NOTHING, -1, 2 * relations.searchsorted(gold >> 1) + (gold & 1))

        batch = table.inputs[rows]
        touched, columns = np.unique(batch.indices, return_inverse=True)
        inputs = sparse.csr_array(
            (self._dropped(batch.data), columns, batch.indptr), (len(rows), len(touched))
        )
        sentences = self._dropped(table.sentences[table.questions[rows]])
        summed = inputs @ weights["features"][touched] + sentences @ weights["sentence"]
        hidden = np.maximum(summed @ weights["roles"][role] + weights["role_bias"][role], 0)

        meanings = self._dropped(table.meanings[relations])
        by_meaning = (meanings @ weights["by_meaning"]).reshape(-1, _HIDDEN)
        model_rows = table.model_rows[relations]
        is_known = (model_rows >= 0).repeat(2)
        sense_rows = (2 * model_rows[:, None] + [0, 1]).ravel()[is_known]
        by_sense = by_meaning.copy()
        by_sense[is_known] += weights["by_sense"][sense_rows]
        to_hidden, to_heads = np.zeros_like(hidden), []
        for senses, nothing in zip((by_meaning, by_sense), weights["nothing"], strict=True):
            head = np.vstack((senses, nothing))
            errors = np.exp(log_softmax(hidden @ head.T + offsets.astype(np.float32)))
            errors[np.arange(len(rows)), labels] -= 1
            to_hidden += errors @ head
            to_heads.append(errors.T @ hidden)
        to_hidden *= hidden > 0
        to_summed = to_hidden @ weights["roles"][role].T

        everything = slice(None)
        to_meanings = (to_heads[0][:-1] + to_heads[1][:-1]).reshape(len(relations), -1)
        self._descend("by_meaning", everything, meanings.T @ to_meanings, pace)
        self._descend("by_sense", sense_rows, to_heads[1][:-1][is_known], pace)
        self._descend("nothing", everything, np.array([head[-1] for head in to_heads]), pace)
        self._descend("roles", role, summed.T @ to_hidden, pace)
        self._descend("role_bias", role, to_hidden.sum(axis=0), pace)
        self._descend("sentence", everything, sentences.T @ to_summed, pace)
        self._descend("features", touched, inputs.T @ to_summed, pace)


def _word_relations(
    graphs: Sequence[Wordings], model: PhraseModel
) -> dict[str, list[tuple[int, float]]]:
    known = {relation: index for index, relation in enumerate(model.relations)}
    shares: dict[str, dict[int, float]] = defaultdict(dict)
    for vocabulary in dict.fromkeys(wordings.vocabulary for wordings in graphs):
        questions = [q for w in graphs if w.vocabulary is vocabulary for q in w.words_and_rows]
        uses = Counter(word for words, _ in questions for word in words)
        pairs = Counter((word, row) for words, rows in questions for word in words for row in rows)
        for (word, row), count in sorted(pairs.items()):
            share, relation = count / (uses[word] + 2), known.get(vocabulary.predicates[row])
            if count > 1 and share > 0.08 and relation is not None:
                shares[word][relation] = share
    return {word: list(relations.items()) for word, relations in shares.items()}
