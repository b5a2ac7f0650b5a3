"""The network, written once for NumPy (answering) and PyTorch (training).

The encoder is two convolutions over the sentence encoder's word vectors. The decoder is a GRU
that attends to the words, and scores keywords, pointers and relations in one softmax.
Shapes use B for questions, T for words, M for pointers, N for steps and S for decoder states.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from askgraph.encoder import DIMENSIONS
from askgraph.parsers.translate.grammar import KEYWORDS
from askgraph.parsers.translate.relations import FORMS
from askgraph.parsers.translate.source import (
    POINTER_TRAITS,
    REACH,
    RELATION_TRAITS,
    SITUATION_TRAITS,
    WORD_TRAITS,
)

Array = Any
"""A NumPy array or a PyTorch tensor."""

WIDTH, _STATE, _HIDDEN, _HEADS, OWN = 192, 256, 384, 4, 96
_DILATIONS = (1, 2)
NEVER = -1e4

LAYERS = {
    "read": (DIMENSIONS + OWN + WORD_TRAITS, WIDTH),
    **{f"convolve{dilation}": (3 * WIDTH, WIDTH) for dilation in _DILATIONS},
    "attend": (WIDTH, WIDTH),
    "begin": (DIMENSIONS, _STATE),
    "pointer": (4 * WIDTH + POINTER_TRAITS, WIDTH),
    "pointer_out": (WIDTH, WIDTH),
    "meaning": (DIMENSIONS, 2 * WIDTH),
    "own": (OWN, WIDTH),
    "input": (2 * WIDTH + SITUATION_TRAITS + 1, 3 * _STATE),
    "recur": (_STATE, 3 * _STATE),
    "ask": (_STATE, WIDTH + _HEADS),
    "hidden": (_STATE + WIDTH, _HIDDEN),
    "keyword_scores": (_HIDDEN, len(KEYWORDS)),
    "pointer_scores": (_HIDDEN, WIDTH + 1),
    "step_scores": (_HIDDEN, WIDTH),
    "gates": (_HIDDEN, _HEADS + 1 + RELATION_TRAITS),
}
TABLES = {
    "keywords": (len(KEYWORDS) + 1, WIDTH),
    "forms": (2 * len(FORMS), WIDTH),
    "distances": (2 * REACH + 2, _HEADS),
}
"""Beside these, `words` and `relations` have a row for each that training met."""


class Backend(NamedTuple):
    tanh: Callable[[Array], Array]
    sigmoid: Callable[[Array], Array]
    softmax: Callable[[Array], Array]
    normed: Callable[[Array], Array]
    joined: Callable[[Sequence[Array]], Array]
    """These three work along the last axis."""
    rows: Callable[[Array, Array], Array]
    dropped: Callable[[Array], Array]


NUMPY = Backend(
    np.tanh,
    expit,
    lambda x: softmax(x, axis=-1),
    lambda x: (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5),
    lambda parts: np.concatenate(parts, axis=-1),
    lambda table, ids: table[ids],
    lambda x: x,
)


class Question(NamedTuple):
    """A batch of sources, padded."""

    states: Array
    words: Array
    """[B, T] ids."""
    word_traits: Array
    is_word: Array
    likeness: Array
    """[B, T + traits, N]: how each word fits each step's names, then the relation traits."""
    spans: Array
    pointer_traits: Array
    profiles: Array
    """[B, M, PROFILE] places among the N steps."""
    profile_weights: Array


class Memory(NamedTuple):
    question: Question
    words: Array
    attended: Array
    pointers: Array
    steps: Array
    first_state: Array


class Network:
    def __init__(self, weights: Mapping[str, Array], backend: Backend = NUMPY) -> None:
        self.weights, self.do = weights, backend

    def _layer(self, name: str, *inputs: Array) -> Array:
        x = self.do.joined(inputs) if len(inputs) > 1 else inputs[0]
        return x @ self.weights[name] + self.weights[f"{name}_bias"]

    def step_vectors(self, meanings: Array, own: Array, forms: Array) -> Array:
        """[N, WIDTH], by what each relation means and, unless `own` is 0, by what was learned."""
        is_inverse = (forms % 2)[:, None]
        both = self._layer("meaning", meanings * 8)
        vectors = both[:, :WIDTH] * (is_inverse == 0) + both[:, WIDTH:] * (is_inverse == 1)
        learned = self.do.rows(self.weights["relations"], own) * (own > 0)[:, None]
        return vectors + self._layer("own", learned) + self.do.rows(self.weights["forms"], forms)

    def encode(self, question: Question, steps: Array) -> Memory:
        do, is_word = self.do, question.is_word[:, :, None]
        learned = do.rows(self.weights["words"], question.words)
        states = do.dropped(question.states)
        words = self._layer("read", states[:, 1:], learned, question.word_traits) * is_word
        places = np.arange(words.shape[1])
        for dilation in _DILATIONS:
            around = [
                words[:, (places + shift) % len(places)] * _inside(is_word, places + shift)
                for shift in (-dilation, dilation)
            ]
            change = self._layer(f"convolve{dilation}", words, *around).clip(min=0)
            words = do.normed(words + change) * is_word
        count, pointers = question.spans.shape[:2]
        spans = question.spans.reshape(count, 3 * pointers, len(places)) @ words
        profiles = (question.profile_weights[:, :, None] @ do.rows(steps, question.profiles))[
            :, :, 0
        ]
        hidden = self._layer(
            "pointer", spans.reshape(count, pointers, 3 * WIDTH), profiles, question.pointer_traits
        )
        return Memory(
            question,
            words,
            _by_head(self._layer("attend", words)).swapaxes(2, 3),
            self._layer("pointer_out", hidden.clip(min=0)),
            steps,
            do.tanh(self._layer("begin", states[:, 0] * 8)),
        )

    def inputs(self, memory: Memory, previous: Array, left: Array, situation: Array) -> Array:
        """[B, S, ...] from the previous token's vector, the words left, and the graph's state."""
        amount = left.sum(-1)[:, :, None]
        rest = left @ memory.words / (amount + 1)
        return self._layer("input", self.do.dropped(previous), rest, situation, amount / 3)

    def advance(self, state: Array, inputs: Array) -> Array:
        recurred = self._layer("recur", state)
        gates = self.do.sigmoid(inputs[..., _STATE:] + recurred[..., _STATE:])
        reset, kept = gates[..., :_STATE], gates[..., _STATE:]
        fresh = self.do.tanh(inputs[..., :_STATE] + reset * recurred[..., :_STATE])
        return fresh + kept * (state - fresh)

    def scores(self, memory: Memory, states: Array, left: Array, distances: Array) -> Array:
        """[B, S, keywords + M + N], before the softmax."""
        do, question = self.do, memory.question
        asked = self._layer("ask", states)
        nearness = do.rows(self.weights["distances"], distances) * 3
        bias = (
            (nearness + left[..., None] * asked[:, :, None, WIDTH:]).swapaxes(1, 3).swapaxes(2, 3)
        )
        fit = _by_head(asked[..., :WIDTH]) @ memory.attended / (WIDTH / _HEADS) ** 0.5
        attention = do.softmax(fit + bias + NEVER * (1 - question.is_word)[:, None, None])
        seen = (attention @ _by_head(memory.words)).swapaxes(1, 2).reshape(*states.shape[:2], WIDTH)
        hidden = do.dropped(self._layer("hidden", states, seen).clip(min=0))

        pointing, gates = self._layer("pointer_scores", hidden), self._layer("gates", hidden) + 1
        pointers = pointing[..., 1:] @ memory.pointers.swapaxes(1, 2) / WIDTH**0.5
        pointers = pointers + (pointing[..., :1] * left) @ question.spans[:, :, 0].swapaxes(1, 2)
        heeded = (attention * gates[..., :_HEADS].swapaxes(1, 2)[..., None]).sum(1)
        heeded = do.joined((heeded + left * gates[..., _HEADS, None], gates[..., _HEADS + 1 :]))
        steps = self._layer("step_scores", hidden) @ memory.steps.T * 0.3
        keywords = self._layer("keyword_scores", hidden)
        return do.joined((keywords, pointers, steps + heeded @ question.likeness))


def _by_head(x: Array) -> Array:
    return x.reshape(*x.shape[:2], _HEADS, WIDTH // _HEADS).swapaxes(1, 2)


def _inside(is_word: Array, places: Array) -> Array:
    """Zero for the places that lie beyond either end."""
    inside = is_word * 0
    inside[:, (places >= 0) & (places < len(places))] = 1
    return inside
