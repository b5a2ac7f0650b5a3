"""The `translate` parser, and the trace of its work that the lessons show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import Kind
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers import honesty
from askgraph.parsers.base import Proposal, Reading
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.models import Models
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.readings import MOST_READINGS, as_asked, is_heavy, reading_of
from askgraph.parsers.search.candidate import Anchor
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.decoding import Choice, Decoding, Hypothesis, Translator
from askgraph.parsers.translate.grammar import Prefix, Token, query_of, symbol_of
from askgraph.parsers.translate.guide import Guide
from askgraph.parsers.translate.pointers import Pointer
from askgraph.query.model import Compare, During, Query, Step

_OPTIONS_SHOWN = 5
_NO_QUERY = "No query that the graph allows fits this question."
_HOPELESS = 0.002


class Option(NamedTuple):
    token: str
    probability: float
    """As the network has it, before any constraint."""
    forbidden_by: str
    """ "grammar", "graph", or empty if the token was allowed."""
    is_chosen: bool


@dataclass(frozen=True)
class Trace:
    steps: tuple[tuple[Option, ...], ...] = ()
    """For each token written, the likeliest options, and the one that was chosen."""
    reading: Reading | None = None
    """None if the tokens are not a query."""

    @property
    def tokens(self) -> list[str]:
        return [option.token for step in self.steps for option in step if option.is_chosen]


class TranslateParser:
    name = "translate"

    def __init__(self, models: Models, classifier: RelationClassifier) -> None:
        self.models, self.classifier = models, classifier

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.models.translator, self.classifier.vocabulary)

    def propose(self, question: LinkedQuestion, view: View) -> Proposal:
        if not question.links:
            return Proposal((), honesty.without_candidates(question, view))
        readings = self.readings(Ground(Evidence(question, self.classifier), view))
        is_hopeless = not readings or readings[0].confidence < _HOPELESS
        return Proposal(readings, _NO_QUERY * is_hopeless)

    def readings(self, ground: Ground) -> tuple[Reading, ...]:
        return tuple(self.reading(ground, *pair) for pair in self.answers(ground)[:MOST_READINGS])

    def answers(self, ground: Ground) -> list[tuple[Guide, float]]:
        """The likeliest query for each set of answers, and the probability of that set."""
        guides: dict[object, Guide] = {}
        chances: dict[object, float] = {}
        for found in Decoding(self.translator, ground).search():
            assert found.guide and (query := found.guide.prefix.query)
            key = answer_key(query, found.guide.things.ids, ground)
            guides.setdefault(key, found.guide)
            chances[key] = chances.get(key, 0.0) + float(np.exp(found.score))
        return [
            (guides[k], min(chances[k], 1.0)) for k in sorted(chances, key=lambda k: -chances[k])
        ]

    def reading(self, ground: Ground, guide: Guide, confidence: float) -> Reading:
        assert guide.prefix.query
        query = as_asked(ground, guide.prefix.query, guide.things.ids)
        anchors = (p.value for p in guide.used if isinstance(p.value, Anchor))
        links = tuple(dict.fromkeys(link for anchor in anchors for link in anchor.links))
        left = _unexplained(ground, guide, query)
        reading = reading_of(query, ground.view, confidence, self.name, links, left)
        return replace(reading, is_heavy=is_heavy(query, guide.peak))

    def trace(self, question: LinkedQuestion, view: View, constrained: bool = True) -> Trace:
        """Each step of the best hypothesis. Without constraints it may not be a query at all.

        `pipeline.show(question.text, trace.reading)` runs the result.
        """
        if not question.links:
            return Trace()
        decoding = Decoding(self.translator, Ground(Evidence(question, self.classifier), view))
        if not (found := decoding.search(constrained)):
            return Trace()
        return Trace(tuple(self._steps(decoding, found[0])), self._written(found[0], view))

    def _written(self, best: Hypothesis, view: View) -> Reading | None:
        if (query := query_of(best.tokens)) is None:
            return None
        reading = reading_of(query, view, min(float(np.exp(best.score)), 1.0), self.name)
        return replace(reading, is_heavy=best.guide is None or is_heavy(query, best.guide.peak))

    def _steps(self, decoding: Decoding, best: Hypothesis) -> list[tuple[Option, ...]]:
        steps, prefix = [], Prefix()
        for choice in best.choices:
            steps.append(tuple(self._options(decoding, choice, prefix)))
            if symbol_of(choice.token) in prefix.expected():
                prefix = prefix.then(choice.token)
        return steps

    def _options(self, decoding: Decoding, choice: Choice, prefix: Prefix) -> Sequence[Option]:
        chosen, options = decoding.tokens.number(choice.token), []
        for number in dict.fromkeys((*np.argsort(-choice.logs)[:_OPTIONS_SHOWN].tolist(), chosen)):
            token, forbidden_by = decoding.tokens.token(number), ""
            if choice.allowed is not None and number not in choice.allowed:
                forbidden_by = "graph" if symbol_of(token) in prefix.expected() else "grammar"
            text, chance = self._text(token, decoding.ground.view), np.exp(choice.logs[number])
            options.append(Option(text, float(chance), forbidden_by, number == chosen))
        return options

    def _text(self, token: Token, view: View) -> str:
        if isinstance(token, Step):
            return self.translator.table.label(token)
        if not isinstance(token, Pointer):
            return token
        if not isinstance(token.value, Anchor):
            return f"[{token.words}]"
        captions = view.captions(token.value.terms)
        return f"[{' or '.join(captions[term].label for term in token.value.terms)}]"


def answer_key(query: Query, things: np.ndarray, ground: Ground) -> object:
    """Equal for queries that give the same answers."""
    if Step(ground.evidence.vocabulary.description) in query.steps():
        return query.start
    held = bool(len(things)) if query.head == "ask" else things.tobytes()
    return query.head, query.columns, held


def _unexplained(ground: Ground, guide: Guide, query: Query) -> tuple[str, ...]:
    """The names and the constraining words that nothing in the query stands for."""
    evidence, cues, operations = ground.evidence, ground.cues, query.operations
    kinds, claimed = set(map(type, operations)), 0
    masks = [pointer.mask for pointer in guide.used]
    masks += cues.negations * any(getattr(op, "negated", False) for op in operations)
    masks += [cue.mask for cue in cues.comparisons if kinds & {Compare, During}]
    is_counted = query.head == "count" or guide.things.kind == Kind.NUMBER or query.columns
    masks += [cues.count * bool(is_counted), (cues.per | cues.columns) * bool(query.columns)]
    for mask in masks:
        claimed |= mask
    rows = [evidence.vocabulary.sense(step) >> 1 for step in query.steps()]
    explained = evidence.explains[rows].max(axis=0, initial=0) + evidence.vector(claimed)
    matters = np.maximum(evidence.constraining, evidence.in_name > 0.7) * (evidence.weights > 0.5)
    tokens = evidence.question.tokens
    return tuple(tokens[at].text for at in np.flatnonzero(matters * (explained < 0.5)))
