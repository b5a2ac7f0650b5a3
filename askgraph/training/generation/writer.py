"""What every kind of question is written with: facts, names, and the wording of each step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from askgraph.graphs.base import Relation
from askgraph.graphs.edges import Kind
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.query.model import Follow, Has, Query
from askgraph.training.generation.book import merged_entries
from askgraph.training.generation.labels import label_phrases
from askgraph.training.generation.lexicon import Lexicon
from askgraph.training.generation.links import Link
from askgraph.training.generation.lists import Phrases
from askgraph.training.generation.paraphrases import Paraphraser
from askgraph.training.generation.sampler import Edge, Sampler
from askgraph.training.generation.text import Dice


class Draft(NamedTuple):
    """A question with its names still marked."""

    text: str
    query: Query | None


class Writer:
    def __init__(self, graph: EmbeddedGraph, seed: int, noisy: bool, paraphrased: bool) -> None:
        self.graph, self.dice = graph, Dice(seed)
        self.dice.is_plain = not noisy
        self.sampler = Sampler(graph, self.dice)
        self.lexicon = Lexicon(self.sampler)
        self.say, self.term, self.name = self.dice.say, self.sampler.term, self.lexicon.name
        self._paraphraser = Paraphraser(graph) if paraphrased else None

    def reworded(self, text: str, relations: Sequence[str]) -> list[str]:
        return self._paraphraser.reworded(text, relations) if self._paraphraser else []

    def phrases(self, edge: Edge, by_label: bool = False) -> Phrases:
        """The wording that suits this fact: the book's if there is any, unless `by_label`."""
        subject, step, value = edge.flipped() if edge.step.inverse else edge
        lexicon, relation = self.lexicon, self.graph.relation(step.relation)
        if self._paraphraser is None:
            return label_phrases(Relation(relation.label))
        book = merged_entries(step.relation, lexicon.sorts(subject), lexicon.sorts(value))
        if nouns := lexicon.guessed_nouns(subject):
            book = {"inverse type": nouns, **book}
        phrases = label_phrases(relation)
        if "noun" in book or "verb" in book:
            return {**book, **phrases} if by_label else book
        return {**phrases, **book}

    def link(
        self, edge: Edge, x: str | None = None, x_is_plural: bool = False, by_label: bool = False
    ) -> Link:
        """The wording of the edge's step, from `x`, which by default is its near end's name."""
        phrases, lexicon = self.phrases(edge, by_label), self.lexicon
        to_people = lexicon.is_person(edge.far)
        if not lexicon.classes(edge.far):
            to_people |= not edge.step.inverse and "who" in phrases.get("wh", ())
        kind = self.sampler.kind(edge.far)
        if kind != Kind.ENTITY:
            phrases = {**phrases, "wh": ("when" if kind == Kind.DATE else "value",)}
            to_people = False
        link = Link(
            self.dice,
            phrases,
            edge.step.inverse,
            self.name(edge.near) if x is None else x,
            to_people,
            lexicon.is_person(edge.near),
            x_is_plural,
        )
        if x is None and ("adjective" in phrases or "D _" in phrases.get("tag", ())):
            return replace(link, demonym=lexicon.demonym(edge.near))
        return link

    def hop(self, edge: Edge) -> Query:
        return Query((self.term(edge.near),), (Follow(edge.step),))

    def has(self, edge: Edge, negated: bool = False) -> Has:
        """The test that the edge's near end passes."""
        return Has((edge.step,), (self.term(edge.far),), negated)

    def sounds_plural(self, query: Query) -> bool:
        """People who ask do not know how many answers there are, but they can often guess."""
        answers = len(self.sampler.results(query))
        return self.dice.chance(0.9 if answers > 5 else 0.5 if answers > 1 else 0.04)
