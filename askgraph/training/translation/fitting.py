"""Fits the translator with PyTorch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from askgraph.parsers.translate.model import TranslatorModel
from askgraph.parsers.translate.network import (
    LAYERS,
    NEVER,
    OWN,
    TABLES,
    WIDTH,
    Backend,
    Network,
    Question,
)
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.vocabulary import Floats
from askgraph.progress import progress
from askgraph.training.translation.batches import Batch, batch_of
from askgraph.training.translation.samples import Sample

Course = tuple[StepTable, Sequence[Sample]]

_BATCH, _SORTED_TOGETHER = 64, 60
_RATE, _FURTHER_RATE, _DECAY, _DROPOUT = 2.5e-3, 1e-3, 0.05, 0.15
_FEWEST_USES = 3

TORCH = Backend(
    torch.tanh,
    torch.sigmoid,
    lambda x: torch.softmax(x, -1),
    lambda x: functional.layer_norm(x, x.shape[-1:]),
    lambda parts: torch.cat(list(parts), -1),
    lambda table, ids: functional.embedding(ids, table),
    lambda x: x * (torch.rand_like(x) > _DROPOUT) / (1 - _DROPOUT),
)


def fit_translator(
    courses: Sequence[Course], start: TranslatorModel | None, epochs: int, seed: int
) -> TranslatorModel:
    """Without `start`, from random weights."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # Vanishing probabilities would slow the arithmetic down.
    dice = np.random.default_rng(seed)
    model = _extended(start or TranslatorModel([], [], _random_weights(dice)), courses, dice)
    weights = {name: torch.tensor(w, requires_grad=True) for name, w in model.weights.items()}
    network, own_rows = Network(weights, TORCH), [model.own_rows(table) for table, _ in courses]
    plan = [batch for _ in range(epochs) for batch in _epoch(courses, dice)]
    rate = _FURTHER_RATE if start else _RATE
    optimiser = torch.optim.AdamW(weights.values(), rate, (0.9, 0.98), 1e-8, _DECAY, fused=True)
    for done, (course, samples) in enumerate(progress(plan, "Fitting the translator", "batches")):
        share = (done + 1) / len(plan)
        optimiser.param_groups[0]["lr"] = rate * min(share / 0.04, 1.02 - share)
        batch = batch_of(samples, courses[course][0], own_rows[course], model, dice)
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(network, batch))
        torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
        optimiser.step()
    fitted = {name: tensor.detach().numpy() for name, tensor in weights.items()}
    return TranslatorModel(model.words, model.relations, fitted)


def _random_weights(dice: np.random.Generator) -> dict[str, Floats]:
    weights = {name: dice.normal(0, 0.3, shape) for name, shape in TABLES.items()}
    for name, (inputs, outputs) in LAYERS.items():
        weights[name] = dice.normal(
            0, (0.1 if name == "gates" else 0.7) / inputs**0.5, (inputs, outputs)
        )
        weights[f"{name}_bias"] = np.zeros(outputs)
    weights["words"] = weights["relations"] = np.zeros((1, OWN))
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _extended(
    model: TranslatorModel, courses: Sequence[Course], dice: np.random.Generator
) -> TranslatorModel:
    """With rows for the words and the relations that are new, and frequent enough to learn."""
    words, relations = Counter[str](), Counter[str]()
    for table, samples in courses:
        # A sample that is repeated to give it weight still counts once.
        for sample in {id(sample): sample for sample in samples}.values():
            source, targets = sample.source, sample.targets
            in_name = source.word_traits[:, 0]
            words.update(w for w, name in zip(source.words, in_name, strict=True) if name < 0.5)
            rows = table.rows(targets[targets >= sample.first_step] - sample.first_step)
            relations.update(table.vocabulary.predicates[row] for row in rows)

    def new(uses: Counter[str], known: list[str]) -> list[str]:
        return sorted({name for name, count in uses.items() if count >= _FEWEST_USES} - set(known))

    new_words, new_relations = new(words, model.words), new(relations, model.relations)
    weights = dict(model.weights)
    for name, count in (("words", len(new_words)), ("relations", 2 * len(new_relations))):
        weights[name] = np.vstack((weights[name], dice.normal(0, 0.05, (count, OWN))), dtype="f4")
    return TranslatorModel(model.words + new_words, model.relations + new_relations, weights)


def _epoch(courses: Sequence[Course], dice: np.random.Generator) -> list[tuple[int, list[Sample]]]:
    batches = [(at, b) for at, (_, samples) in enumerate(courses) for b in _batches(samples, dice)]
    return [batches[at] for at in dice.permutation(len(batches))]


def _batches(samples: Sequence[Sample], dice: np.random.Generator) -> Iterator[list[Sample]]:
    """Questions of about one length go together, which saves padding."""
    shuffled = [samples[at] for at in dice.permutation(len(samples))]
    for start in range(0, len(shuffled), _BATCH * _SORTED_TOGETHER):
        pool = shuffled[start : start + _BATCH * _SORTED_TOGETHER]
        pool.sort(key=lambda sample: (min(len(sample.targets) // 3, 3), len(sample.source.words)))
        yield from (pool[at : at + _BATCH] for at in range(0, len(pool), _BATCH))


def as_tensor(array: Any) -> torch.Tensor:
    return torch.from_numpy(array.astype(np.float32) if array.dtype == np.float64 else array)


def loss_of(network: Network, arrays: Batch) -> torch.Tensor:
    """Against all tokens, which teaches meaning, and against the allowed ones, as in use."""
    question = Question(*map(as_tensor, arrays.question))
    meanings, own, forms, previous, left, distances, situations, *rest = map(as_tensor, arrays[1:])
    targets, exists, allowed, counts, is_guided = rest
    memory = network.encode(question, network.step_vectors(meanings, own, forms))
    vectors = (network.weights["keywords"], memory.pointers.reshape(-1, WIDTH), memory.steps)
    inputs = network.inputs(memory, TORCH.rows(torch.cat(vectors), previous), left, situations)
    states = [memory.first_state]
    for step in inputs.unbind(1):
        states.append(network.advance(states[-1], step))
    scores = network.scores(memory, torch.stack(states[1:], 1), left, distances)

    def loss(options: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        among = scores.masked_fill(~options, NEVER).flatten(0, 1)
        losses = functional.cross_entropy(among, targets.flatten(), reduction="none")
        return (losses * weights.flatten()).sum() / len(targets)

    return loss(exists[:, None], counts) + loss(allowed, counts * is_guided)
