"""Rewords a question around its marked names, and drops the rewordings that change its meaning.

Questions here start in lower case and have no closing punctuation.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from askgraph.graphs.base import Graph
from askgraph.linking.cues import Asks, find_cues
from askgraph.linking.mentions import LinkedQuestion, Token
from askgraph.linking.spans import split
from askgraph.training.generation.book import merged_entries
from askgraph.training.generation.grammar import (
    agreeing,
    gapped,
    inverted,
    plural,
    split_preposition,
)
from askgraph.training.generation.labels import label_phrases
from askgraph.training.generation.lists import Phrases, words
from askgraph.training.generation.text import CLOSE, MARKED, OPEN, expansions

_NAME = rf"(?:the )?\"?{OPEN}[^{CLOSE}]*{CLOSE}\"?"
_WH = r"(who|what|(?:which|what|how many) (?:[a-z-]+ ){0,2}?[a-z-]+)"
_VERB = r"(?:[a-z]+ed|are|were|have|wrote|won|made)\b"
_FRAMES = (
    # Commands, and back.
    (
        rf"(?:what|who) (?:is|was) (the (?!name|number)[a-z -]+ of .+{CLOSE})",
        r"(name|give me|tell me|find) \1",
    ),
    (rf"(?:what|who) (?:are|were) (the [a-z -]+ of .+{CLOSE})", r"(list|name|give me|show me) \1"),
    (rf"(?:which|what) ([a-z]{{3,}}s) ({_VERB} .+)", r"(list|name|show me|give me) the \1 that \2"),
    (rf"how many ([a-z]+s) ({_VERB} (?!there).+)", r"(count the|give me the number of) \1 that \2"),
    (
        r"(?:list|name|give me|show me) (?:all the|all|the) ([a-z]+s .+)",
        r"(list|name|show me) (all|the) \1",
    ),
    (r"which ([a-z]{3,}s .+)", r"what \1"),
    # Possessives and keywords.
    (rf"((?:what|who) (?:is|was|are|were)) the ([a-z]+(?: [a-z]+)?) of ({_NAME})", r"\1 \3's \2"),
    (rf"((?:what|who) (?:is|was|are|were)) ({_NAME})'s ([a-z]+)", r"\1 the \3 of \2"),
    (
        rf"(?:what|who) (?:is|was|are|were) the ([a-z]+(?: [a-z]+)?) of ({_NAME})",
        r"(\2 \1|\1 of \2)",
    ),
)


class Paraphraser:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._labels = {relation.label.lower(): key for key, relation in graph.relations.items()}
        self._phrases = cache(self._read_phrases)
        self._predicates = cache(self._write_predicates)

    def reworded(self, text: str, relations: Sequence[str]) -> list[str]:
        """`relations` are those of the question's query."""
        texts = [text]
        for relation in dict.fromkeys(relations):
            texts += (*self._other_voices(text, relation), *self._other_nouns(text, relation))
        texts += [new for old in texts for new in _other_frames(old)]
        return [new for new in dict.fromkeys(texts) if new != text and keeps_meaning(text, new)]

    def _read_phrases(self, relation: str) -> Phrases:
        """Without the nouns that are the name of another of the graph's relations."""
        own = self._graph.relation(relation)
        book = merged_entries(relation, frozenset(), frozenset())
        phrases = {
            key: tuple(dict.fromkeys(text for template in texts for text in expansions(template)))
            for key, texts in (book if "noun" in book else label_phrases(own)).items()
        }
        vague = set(words("verbs")["vague"])
        for key in ("verb", "back"):
            phrases[key] = tuple(v for v in phrases.get(key, ()) if set(v.split()) - vague)
        phrases["noun"] = tuple(
            noun
            for noun in phrases.get("noun", ())
            if noun == own.label.lower() or noun not in self._labels
        )
        return phrases

    def _other_nouns(self, text: str, relation: str) -> Iterator[str]:
        for form in (str, plural):
            nouns = [form(noun) for noun in self._phrases(relation)["noun"]]
            for noun in sorted(nouns, key=len, reverse=True):
                said = rf"(?:(?<=the )|(?<={CLOSE}'s )){re.escape(noun)}(?= of (?!\w+ of)|$)"
                match = re.search(rf"{said}(?![^{OPEN}]*{CLOSE})", text)
                if match:
                    yield from (text[: match.start()] + n + text[match.end() :] for n in nouns)
                    return

    def _write_predicates(self, relation: str, inverse: bool, wh: str) -> list[str]:
        """Each way of asking for what the step leads to from X: active, passive, and by a noun."""
        phrases, is_bare = self._phrases(relation), wh in ("who", "what", "where", "when")
        many = not is_bare and wh.endswith(("s", "people"))
        near, far = (phrases[key] for key in (("back", "verb") if inverse else ("verb", "back")))
        asks = phrases.get("wh", ())
        if wh in ("where", "when"):
            places = (split_preposition(verb) for verb in near)
            forms = [f"{wh} {inverted('X', v)}" for v, at in places if at in ("in", "at", "on")]
            wh = "what"
        else:
            forms = [f"{wh} {agreeing(verb, many)} X" for verb in far]
            forms += [f"{wh} {inverted('X', gapped(verb))}" for verb in near]
        if is_bare and not inverse and (wh == "who") == ("who" in asks):
            forms += [f"{wh} is the {noun} of X" for noun in phrases["noun"]]
        return forms

    def _other_voices(self, text: str, relation: str) -> Iterator[str]:
        names = re.findall(_NAME, text)
        opening = re.match(rf"(where|when|who)\b|{_WH}(?= )", text)
        if len(names) != 1 or not opening:
            return
        question, first = text.replace(names[0], "X"), text.split()
        for wh in (" ".join(first[:length]) for length in (1, 2, 3)):
            if re.fullmatch(rf"where|when|{_WH}", wh):
                fits = [self._predicates(relation, inverse, wh) for inverse in (False, True)]
                fits = [forms for forms in fits if question in forms]
                if len(fits) == 1:
                    yield from (re.sub(r"\bX\b", lambda _: names[0], form) for form in fits[0])


def _other_frames(text: str) -> Iterator[str]:
    for pattern, frame in _FRAMES:
        if match := re.fullmatch(pattern, text):
            yield from map(match.expand, expansions(frame))


def keeps_meaning(text: str, reworded: str) -> bool:
    """The names must survive, and so must all that counts, negates, orders or compares.

    >>> keeps_meaning("who made it", "who made it last"), keeps_meaning("who made it", "its maker")
    (False, True)
    """
    has_names = sorted(MARKED.findall(text)) == sorted(MARKED.findall(reworded))
    return has_names and _operations(text) == _operations(reworded)


def _operations(text: str) -> tuple[object, ...]:
    plain = MARKED.sub("X", text)
    tokens = (Token(w, at, w.lower() * w[0].isalnum(), 0, 0) for w, at in split(plain))
    cues = find_cues(LinkedQuestion(plain, tuple(tokens), (), ()))
    return (
        *(bool(mask) for mask in (cues.count, cues.either, cues.columns, cues.per)),
        cues.asks == Asks.WHETHER,
        cues.wants_year,
        len(cues.negations),
        [ordering[1:] for ordering in cues.orderings],
        [comparison[2:] for comparison in cues.comparisons],
    )
