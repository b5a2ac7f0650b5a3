"""Beam search over the network's tokens, with or without the constraints."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askgraph.parsers.phrases import log_softmax
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.grammar import END, KEYWORDS, Token
from askgraph.parsers.translate.guide import Guide
from askgraph.parsers.translate.model import TranslatorModel, step_inputs
from askgraph.parsers.translate.network import Network
from askgraph.parsers.translate.pointers import Pointer, pointers_in
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.translate.source import Progress, situation, source_of
from askgraph.parsers.vocabulary import Floats, Vocabulary
from askgraph.query.model import Step

LONGEST = 20
_WIDTH, _MARGIN, _LAG = 6, 5.0, 7.0
"""A hypothesis is dropped so far behind the best finished one, or behind the best of its round."""
_FETCHES = 2
MEANING_FIRST = 0.3
"""How much of the probability of forbidden tokens counts against a hypothesis.

With none, an entity that has a single relation would make any question about it look easy.
"""


class Choice(NamedTuple):
    token: Token
    logs: Floats
    """The network's log-probability of every token."""
    allowed: NDArray[np.intp] | None


class Hypothesis(NamedTuple):
    choices: tuple[Choice, ...]
    score: float
    state: Floats
    previous: Floats
    progress: Progress
    guide: Guide | None

    @property
    def tokens(self) -> list[Token]:
        return [choice.token for choice in self.choices]


class Translator:
    """A model, applied to one graph's relations."""

    def __init__(self, model: TranslatorModel, vocabulary: Vocabulary) -> None:
        self.model, self.table = model, StepTable(vocabulary)
        self.network = Network(model.weights)
        self.steps = np.arange(self.table.count, dtype=np.int32)
        self.rows = self.table.rows(self.steps)
        meanings, forms = step_inputs(self.table, self.steps)
        self.step_vectors = self.network.step_vectors(meanings, model.own_rows(self.table), forms)


class Tokens:
    """Numbers one question's tokens as the network scores them: keywords, pointers, steps."""

    def __init__(self, pointers: list[Pointer], table: StepTable) -> None:
        self.pointers, self.table = pointers, table
        self._named: list[Token] = [*KEYWORDS, *pointers]
        self._numbers = {token: number for number, token in enumerate(self._named)}
        self.first_step = len(self._named)

    def token(self, number: int) -> Token:
        is_step = number >= self.first_step
        return self.table.step(number - self.first_step) if is_step else self._named[number]

    def number(self, token: Token) -> int:
        if isinstance(token, Step):
            return self.first_step + self.table.number(token)
        return self._numbers[token]

    def allowed(self, guide: Guide) -> NDArray[np.intp]:
        keywords, pointers, steps = guide.allowed
        named = np.array([*map(self.number, keywords), *map(self.number, pointers)], np.intp)
        return np.concatenate((named, steps + self.first_step))


class Decoding:
    def __init__(self, translator: Translator, ground: Ground) -> None:
        self.translator, self.ground, self.network = translator, ground, translator.network
        table, evidence = translator.table, ground.evidence
        self.tokens = Tokens(pointers_in(evidence.question, ground.cues, ground.anchors), table)
        source = source_of(ground, table, self.tokens.pointers)
        likeness = np.vstack((evidence.by_name.T, source.relation_traits))[:, translator.rows]
        question = translator.model.question([source], [likeness], translator.steps)
        self.memory = self.network.encode(question, translator.step_vectors)

    def search(self, constrained: bool = True) -> list[Hypothesis]:
        """The finished hypotheses, best first."""
        ground, table = self.ground, self.translator.table
        guide = Guide.start(ground, table, self.tokens.pointers) if constrained else None
        opening, state = self.network.weights["keywords"][-1], self.memory.first_state[0]
        beam = [Hypothesis((), 0.0, state, opening, Progress.start(ground), guide)]
        finished: list[Hypothesis] = []
        self._fetches = 0
        for _ in range(LONGEST):
            least = max((done.score for done in finished), default=-np.inf) - _MARGIN
            grown = self._grown(self._fetched(beam), least)
            finished += (new for new in grown if new.choices[-1].token == END)
            if not (beam := [new for new in grown if new.choices[-1].token != END]):
                break
        # Without constraints nothing makes it stop, and what it wrote is still worth seeing.
        return sorted(finished or beam * (not constrained), key=lambda done: -done.score)

    def _fetched(self, beam: list[Hypothesis]) -> list[Hypothesis]:
        """On an endpoint, the edges of what the latest hops led to."""
        arrived = [
            h.guide.things.ids
            for h in beam
            if h.guide and h.choices and not h.guide.prefix.pending
            if isinstance(h.choices[-1].token, Step) or h.choices[-1].token == "instances"
        ]
        if not (arrived and self.ground.view.is_sampled and self._fetches < _FETCHES):
            return beam
        self._fetches += 1
        self.ground.fetch(arrived)
        return [h._replace(guide=h.guide and h.guide.refreshed()) for h in beam]

    def _grown(self, beam: list[Hypothesis], least: float) -> list[Hypothesis]:
        network, memory = self.network, self.memory
        left = np.stack([h.progress.left for h in beam], dtype=np.float32)[None]
        previous = np.stack([h.previous for h in beam])[None]
        situations = np.stack([situation(h.guide) for h in beam])[None]
        inputs = network.inputs(memory, previous, left, situations)
        states = network.advance(np.stack([h.state for h in beam])[None], inputs)
        distances = np.stack([h.progress.distances for h in beam])[None]
        logs = log_softmax(network.scores(memory, states, left, distances)[0])

        options = []
        for place, (old, row) in enumerate(zip(beam, logs, strict=True)):
            allowed = self.tokens.allowed(old.guide) if old.guide else None
            numbers = np.arange(len(row)) if allowed is None else allowed
            if len(numbers):
                scores = old.score + row[numbers]
                scores -= (1 - MEANING_FIRST) * np.logaddexp.reduce(row[numbers])
                best = np.argsort(-scores)[:_WIDTH].tolist()
                options += [(float(scores[at]), place, int(numbers[at]), allowed) for at in best]
        grown: list[Hypothesis] = []
        for score, place, number, allowed in sorted(options, key=lambda option: -option[0]):
            if len(grown) == _WIDTH or score < least or (grown and score < grown[0].score - _LAG):
                break
            old, token = beam[place], self.tokens.token(number)
            guide = old.guide and old.guide.then(token)
            if guide or not old.guide:
                choices = (*old.choices, Choice(token, logs[place], allowed))
                progress = old.progress.then(token, self.ground, self.translator.table)
                vector = self._vector(number)
                grown.append(Hypothesis(choices, score, states[0, place], vector, progress, guide))
        return grown

    def _vector(self, number: int) -> Floats:
        if number >= self.tokens.first_step:
            vector = self.memory.steps[number - self.tokens.first_step]
        elif number >= len(KEYWORDS):
            vector = self.memory.pointers[0, number - len(KEYWORDS)]
        else:
            vector = self.network.weights["keywords"][number]
        return np.asarray(vector)
