"""Judges whether two wordings ask the same thing.

A sentence encoder finds "born" and "died" nearly alike, so the words are accounted for one by one.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from askgraph.encoder import load_encoder
from askgraph.feedback.filling import is_countable
from askgraph.feedback.grammar import Wants, focus, has_question_word, wants
from askgraph.feedback.keys import is_slot
from askgraph.feedback.template import Template
from askgraph.feedback.words import is_content, is_light, lexicon_of, operator_of, stem
from askgraph.graphs.base import Graph
from askgraph.parsers.templates.direction import Place, are_opposed, are_reversed
from askgraph.parsers.vocabulary import Floats
from askgraph.query.dialects import WDT, in_form
from askgraph.query.lexing import lex_query

# What each difference leaves of the confidence.
_REWORDED = 0.95
_LIGHT_WORD = 0.97
_OTHER_QUESTION_WORD = 0.72
_SYNONYM = 0.93
UNCHECKED_NOUN = 0.72
_SPELT_OUT = 0.85
_OTHER_VERB = 0.7
_UNKNOWN_WORD = 0.55
_DROPPED_WORD = 0.5
_AMBIGUOUS, _OTHER_SENSE = 0.85, 0.35

_BOUNDS = ("over", "under", "above", "below")
_LEAST_SPELLING = 85
_LEAST_COSINE = 0.6


class Likeness(NamedTuple):
    confidence: float
    shared: frozenset[str] = frozenset()
    unexplained: tuple[str, ...] = ()
    counts: bool = False
    noun: str = ""
    """A noun for what is wanted that the template lacks, and that the answers may bear out."""
    can_refute: bool = False


_UNLIKE = Likeness(0.0)


class Comparer:
    """Compares wordings with one template's."""

    def __init__(self, template: Template, words: Sequence[str], graph: Graph) -> None:
        self.template, self.words, self.lexicon = template, words, lexicon_of(graph)
        self.places = [Place(words, index) for index in _slots(words)]

    def compare(
        self, words: Sequence[str], places: Sequence[int], names: Collection[str]
    ) -> Likeness:
        """`places` says where in `words` each slot is, and `names` which stems look like names."""
        taught, asked = wants(self.words), wants(words)
        counts = asked == Wants.COUNT and taught in (Wants.THING, Wants.PERSON)
        agreement = 1 if counts else _agreement(taught, asked)
        if not agreement or _operators(self.words) != _operators(words):
            return _UNLIKE
        # An entity cannot trade places with a time or a place.
        can_reverse = asked != taught or asked not in (Wants.PLACE, Wants.TIME)
        for slot, own, index in zip(self.template.slots, self.places, places, strict=True):
            other = Place(words, index)
            is_reversed = slot.kind == "entity" and can_reverse and are_reversed(own, other)
            if is_reversed or are_opposed(own, other):
                return _UNLIKE
        missing, extra = _content(self.words, taught), _content(words, asked)
        shared = frozenset(self._strike_shared(missing, extra, words))
        if not shared or counts and not is_countable(self.template.sparql):
            return _UNLIKE
        if any(stem(words[index]) in names for index in extra if not is_light(words[index])):
            return _UNLIKE
        cost, unexplained = self._differences(missing, extra, words, shared)
        at = focus(words)
        noun = words[at] if at and words[at] in unexplained else ""
        # One everyday word, such as "play", has many senses, and the rest of a question picks one.
        if len(shared) == 1 and self.lexicon.knows(min(shared)):
            is_recast = asked != taught and not counts and has_question_word(words)
            cost *= _OTHER_SENSE if unexplained or is_recast else _AMBIGUOUS
        # "Which town" for "where" is paid for once, as a noun that is yet to be checked.
        cost *= _REWORDED * (1 if noun else agreement)
        return Likeness(cost, shared, unexplained, counts, noun, self._can_refute(noun))

    def _can_refute(self, noun: str) -> bool:
        """Whether answers that are not of this sort show that something else was asked.

        A "town" may be loosely said of a city, but a "country" is one step further on.
        """
        return focus(self.words) is not None or self.lexicon.is_label([noun])

    def anchors_kept(self, words: Sequence[str], places: Sequence[int]) -> int:
        """How many slots follow the word that they followed when taught."""
        pairs = zip(self.places, places, strict=True)
        return sum(own.anchor == Place(words, index).anchor for own, index in pairs)

    def _strike_shared(
        self, missing: list[int], extra: list[int], words: Sequence[str]
    ) -> list[str]:
        """Take the words that both have, misspelt or not, out of both lists."""
        shared = []
        for least in (100, _LEAST_SPELLING):
            for own in list(missing):
                wanted = stem(self.words[own])
                for other in extra:
                    if fuzz.ratio(wanted, stem(words[other])) >= least and (
                        least == 100 or not self.lexicon.is_name([words[other]])
                    ):
                        missing.remove(own)
                        extra.remove(other)
                        shared.append(wanted)
                        break
        return shared

    def _differences(
        self, missing: list[int], extra: list[int], words: Sequence[str], shared: Collection[str]
    ) -> tuple[float, tuple[str, ...]]:
        own_noun, noun = focus(self.words), focus(words)
        has_core = any(not is_light(word) for word in self.words if stem(word) in shared)
        gone = [i for i in missing if not (has_core and is_light(self.words[i]))]
        spare_verbs = len(missing) - len(gone)
        new = [index for index in extra if not is_light(words[index])]
        cost, unexplained = _LIGHT_WORD ** (spare_verbs + len(extra) - len(new)), []
        for index in new:
            word = words[index]
            is_noun = index == noun
            same = [
                o
                for o in gone
                if self._are_synonyms(self.words[o], word, is_noun and o == own_noun)
            ]
            if same:
                gone.remove(same[0])
                cost *= _SYNONYM
                continue
            if is_noun and (stem(word),) in self._query_names:
                cost *= _SYNONYM
                continue
            is_in_compound = _is_in_compound(words, index, shared)
            is_step = any(stem(word) in Place(words, at).depths() for at in _slots(words))
            if stem(word) in self._label_stems and not is_step and not is_in_compound:
                cost *= _SPELT_OUT
                continue
            unexplained.append(word)
            if is_noun and (own_noun not in gone or len(shared) > 1) and not is_in_compound:
                cost *= UNCHECKED_NOUN
            elif spare_verbs and (word.endswith(("s", "ed", "ing")) or not is_in_compound):
                cost, spare_verbs = cost * _OTHER_VERB, spare_verbs - 1
            else:
                # A word that the graph knows asks for something that the template does not.
                cost *= 0 if self.lexicon.is_name([word]) else _UNKNOWN_WORD
        for index in gone:
            if _is_in_compound(self.words, index, shared):
                return 0, ()  # A "grandparent" is not an "academic grandparent".
            if index != own_noun and any(
                stem(self.words[index]) in p.depths() for p in self.places
            ):
                return 0, ()  # Nor is "X's capital" "the population of X's capital".
            is_implied = index == own_noun and len(shared) > 1
            cost *= _SYNONYM if is_implied else _DROPPED_WORD
        return cost, tuple(unexplained)

    @cached_property
    def _relations(self) -> set[str]:
        return {in_form(iri, WDT) for _, iri in lex_query(self.template.sparql).iris()}

    @cached_property
    def _relation_names(self) -> list[set[tuple[str, ...]]]:
        return [self.lexicon.names(iri) for iri in self._relations]

    @cached_property
    def _label_stems(self) -> set[str]:
        return {stem for iri in self._relations for stem in self.lexicon.label(iri)}

    @cached_property
    def _query_names(self) -> set[tuple[str, ...]]:
        return set[tuple[str, ...]]().union(*self._relation_names)

    def _are_synonyms(self, own: str, other: str, are_nouns: bool) -> bool:
        """Two names of one relation of the query, or like nouns for what is wanted."""
        pair = {(stem(own),), (stem(other),)}
        if any(pair <= names for names in self._relation_names):
            return True
        return are_nouns and float(_vector(own) @ _vector(other)) >= _LEAST_COSINE


def _agreement(taught: Wants, asked: Wants) -> float:
    if taught == asked:
        return 1
    other = ({taught, asked} - {Wants.THING}) if Wants.THING in (taught, asked) else set()
    return 1 if other == {Wants.PERSON} else _OTHER_QUESTION_WORD if other == {Wants.PLACE} else 0


def _operators(words: Sequence[str]) -> Counter[str]:
    # "Over" bounds a value in "over {number}", and nothing in "over the moon".
    followed = zip(words, [*words[1:], ""], strict=True)
    kept = (w for w, after in followed if w not in _BOUNDS or after and not after.isalpha())
    return Counter(filter(None, map(operator_of, kept)))


def _slots(words: Sequence[str]) -> list[int]:
    return [index for index, word in enumerate(words) if is_slot(word)]


def _content(words: Sequence[str], asked: Wants) -> list[int]:
    """Without the words that only say "when" or "how many"."""
    skipped = {Wants.TIME: ("date", "day", "year", "time"), Wants.COUNT: ("number",)}.get(asked, ())
    return [index for index, word in enumerate(words) if is_content(word) and word not in skipped]


def _is_in_compound(words: Sequence[str], index: int, shared: Collection[str]) -> bool:
    """Whether the word stands right beside one of the template's, as a noun beside a noun."""
    before, after = words[max(index - 1, 0) : index], words[index + 1 : index + 2]
    is_subject = words[index].endswith("s") or any(word.endswith(("ed", "s")) for word in after)
    if index == focus(words) and is_subject:
        return False
    return any(stem(word) in shared and not is_light(word) for word in (*before, *after))


@lru_cache(2000)
def _vector(word: str) -> Floats:
    vector: Floats = load_encoder().encode([word])[0]
    return vector
