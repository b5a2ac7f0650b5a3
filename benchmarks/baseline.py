"""The simplest system that works, to measure the pipeline against.

It looks names up exactly, lists every edge of each entity found, and picks the edge whose
relation shares most words with the rest of the question. Nothing is trained.
"""

import re
from collections.abc import Iterator
from functools import cache
from math import log1p
from typing import Any

import numpy as np
from pyoxigraph import NamedNode, QuerySolutions

from askgraph.graphs.base import Match, NameKind
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.spelling import name_words
from askgraph.query.dialects import PQ, PS, P, property_form
from askgraph.result import Result, Value

_STOP_WORDS = frozenset(
    """a an the of in on at to by for from with as and or is are was were be been do does did has
    have had what whats which who whos whom whose where when how that this it its s me give name
    list all""".split()  # noqa: SIM905
)
_LONGEST_NAME = 8
_ENTITIES, _NAMESAKES = 3, 2
_MAX_ANSWERS = 1000
_LABEL_OVERLAP, _ALIAS_OVERLAP, _OUTGOING = 2.0, 1.0, 0.2
_NAME_LETTER, _ALIAS, _POPULARITY, _RELATION_USE = 0.25, 0.5, 0.05, 0.1


class Baseline:
    def __init__(self, graph: EmbeddedGraph) -> None:
        self.graph = graph
        self._relation_words = cache(self._read_relation_words)
        # Where no word decides, a much-used relation is likelier; but everything has a type.
        relations = graph.edges.relations
        uses = np.bincount(graph.edges.group_step >> 1, minlength=len(relations))
        self._priors = dict(zip(relations, (_RELATION_USE * np.log1p(uses)).tolist(), strict=True))
        self._priors[graph.dialect.instance_of] = self._priors[graph.dialect.subclass_of] = 0

    def ask(self, question: str) -> Result:
        words = name_words(re.sub(r"['’]s\b", " s", question))
        _, pattern = max(self._scored_edges(words), default=(0, None))
        if pattern is None:
            return Result(question, self.graph.name, "no_answer")
        terms = self._select(f"SELECT ?x {{ {pattern} }} LIMIT {_MAX_ANSWERS}")
        rows = tuple(
            (Value(term.value, caption.label, is_entity=isinstance(term, NamedNode)),)
            for term, caption in self.graph.view().captions(terms).items()
        )
        return Result(question, self.graph.name, "answered", rows=rows)

    def _scored_edges(self, words: list[str]) -> Iterator[tuple[float, str]]:
        for start, end, match in self._entities(words):
            rest = _content(words[:start] + words[end:])
            entity_score = _NAME_LETTER * len(match.name) - _ALIAS * (match.kind != NameKind.LABEL)
            entity_score += _POPULARITY * log1p(match.popularity or 0)
            for edge, bonus in ("{0} {1} ?x", _OUTGOING), ("?x {1} {0}", 0):
                pattern = edge.format(match.term, "?p")
                for predicate in self._select(f"SELECT DISTINCT ?p {{ {pattern} }}"):
                    if names := self._relation_words(predicate):
                        label, aliases = names
                        overlap = _LABEL_OVERLAP * len(rest & label) / max(len(label), 1)
                        overlap += _ALIAS_OVERLAP * min(len(rest & aliases), 2)
                        score = entity_score + overlap + bonus + self._priors[predicate.value]
                        yield score, edge.format(match.term, predicate)

    def _entities(self, words: list[str]) -> list[tuple[int, int, Match]]:
        """The entities with the longest names, leaving out names inside other names."""
        found: list[tuple[int, int, Match]] = []
        for start, end in _spans(words):
            if not found or end > found[-1][1]:
                matches = self.graph.names.look_up(" ".join(words[start:end]))
                usable = [m for m in matches if m.kind != NameKind.INITIALS and m.popularity]
                usable.sort(key=lambda match: match.kind)
                found += [(start, end, match) for match in usable[:_NAMESAKES]]
        return sorted(found, key=lambda hit: -len("".join(words[hit[0] : hit[1]])))[:_ENTITIES]

    def _select(self, sparql: str) -> list[Any]:
        solutions = self.graph.store.query(sparql)
        assert isinstance(solutions, QuerySolutions)
        return [solution[0] for solution in solutions]

    def _read_relation_words(self, predicate: NamedNode) -> tuple[set[str], set[str]] | None:
        """None for labels, and for the links of Wikidata's statement nodes."""
        iri = predicate.value
        if not self.graph.dialect.is_fact(iri) or property_form(iri) in (P, PS, PQ):
            return None
        relation = self.graph.relation(iri)
        label = _content(name_words(relation.label))
        return label, _content(name_words(" ".join(relation.aliases))) - label


def _spans(words: list[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(words)):
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            if not _STOP_WORDS.issuperset(words[start:end]):
                yield start, end


def _content(words: list[str]) -> set[str]:
    """Five letters stand in for a stem, so that "directed" meets "director"."""
    return {word.removesuffix("s")[:5] for word in words if word not in _STOP_WORDS}
