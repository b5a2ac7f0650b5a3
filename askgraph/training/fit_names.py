"""Learns the words that stand for entities whose names the questions do not use."""

from collections import Counter
from collections.abc import Iterable

from askgraph.graphs.base import View
from askgraph.linking.cues import LIGHT_WORDS
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.mentions import Method
from askgraph.training.course import Linked

_LEAST_QUESTIONS = 4
_LEAST_SHARE = 0.15
_ENTITIES_A_WORD = 2


def fit_names(linked: Iterable[Linked], view: View) -> dict[str, list[str]]:
    uses: Counter[str] = Counter()
    misses: list[tuple[list[str], str]] = []
    for lesson, question in linked:
        if lesson.example is None or lesson.outline is None:
            continue
        common = {token.word for token in question.tokens if token.in_name < 0.5}
        words = sorted(word for word in common - FUNCTION_WORDS - LIGHT_WORDS if word.isalpha())
        uses.update(words)
        found = {link.term for link in question.links if link.method != Method.LEARNED}
        missed = (term for term in lesson.outline.paths if term not in found and words)
        misses += [(words, term.value) for term in missed if view.node(term) is not None]
    together = Counter((word, iri) for words, iri in misses for word in words)
    # Each miss is credited to the one word that goes with the entity most often.
    credited = Counter(
        (max(words, key=lambda word: together[word, iri] / (uses[word] + 3)), iri)
        for words, iri in misses
    )
    names: dict[str, list[str]] = {}
    for (word, iri), count in credited.most_common():
        if count >= _LEAST_QUESTIONS and together[word, iri] / uses[word] >= _LEAST_SHARE:
            names[word] = [*names.get(word, ()), iri][:_ENTITIES_A_WORD]
    return names
