"""What comparing two wordings needs to know of English words and of a graph's own."""

from collections.abc import Iterable
from functools import lru_cache
from weakref import WeakKeyDictionary

from askgraph.feedback.keys import is_slot
from askgraph.graphs.base import Graph
from askgraph.graphs.spelling import name_words
from askgraph.linking.cues import LIGHT_WORDS, ordinal
from askgraph.linking.english import FUNCTION_WORDS, implied_gender, word_set
from askgraph.linking.grading import GRADES

# Words that a rewording drops, adds or swaps without changing what is asked.
_LIGHT = LIGHT_WORDS | word_set(
    """take make go come put keep stay remain become run work serve act hold receive obtain
    share common same always once just already usually generally officially actual
    consider regard count qualify identify display return look say see us id im wonder
    place places anyone anybody well finally eventually ultimately originally typically
    truly precisely basically simply again anyway thanks"""
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in [
        "got:get",
        "gotten:get",
        "took:take",
        "taken:take",
        "made:make",
        "went:go",
        "gone:go",
        "came:come",
        "kept:keep",
        "became:become",
        "ran:run",
        "held:hold",
        "gave:give",
        "given:give",
        "told:tell",
        "found:found",
        "knew:know",
        "said:say",
        "saw:see",
        "seen:see",
        "wrote:write",
        "written:write",
        "won:win",
        "led:lead",
        "built:build",
        "sang:sing",
        "sung:sing",
        "spoke:speak",
        "spoken:speak",
        "taught:teach",
        "began:begin",
        "begun:begin",
        "grew:grow",
        "grown:grow",
        "wore:wear",
        "worn:wear",
        "drew:draw",
        "drawn:draw",
        "flew:fly",
        "flown:fly",
        "fell:fall",
        "fought:fight",
        "bought:buy",
        "sold:sell",
        "met:meet",
        "left:leave",
        "lost:lose",
        "shot:shoot",
        "sat:sit",
        "stood:stand",
        "paid:pay",
        "laid:lay",
        "lay:lie",
        "dying:die",
        "died:die",
        "lying:lie",
        "bit:bite",
        "broke:break",
        "drove:drive",
        "driven:drive",
        "rode:ride",
        "threw:throw",
        "thrown:throw",
        "caught:catch",
        "brought:bring",
        "spent:spend",
        "sent:send",
        "hung:hang",
        "chose:choose",
        "chosen:choose",
        "children:child",
        "wives:wife",
        "movie:film",
        "movies:film",
        "people:person",
        "persons:person",
    ]
)
_PREPOSITIONS = word_set("during between above below within upon among amongst regarding whether")
_NEGATIONS = word_set(
    """not nt never no non neither nor without except excluding besides dont doesnt didnt isnt
    arent wasnt werent hasnt havent"""
)
_OPERATORS = word_set(
    """or before after since until till than over under above below only
    former formerly ex previous previously next future per average sum"""
)


@lru_cache(50_000)
def stem(word: str) -> str:
    """Equal for the inflected forms of a word, and for its British and American spellings.

    >>> {stem(w) for w in ("run", "ran", "running", "runs")}, stem("neighbours")
    ({'run'}, 'neighbor')
    """
    word = _IRREGULAR.get(word, word)
    if not word.isalpha():
        return word
    for ending in ("s", "ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 2 and not word.endswith("ss"):
            word = word.removesuffix(ending)
    if len(word) > 3:
        word = word.removesuffix("e")
        word = word[:-1] + "i" if word.endswith("y") else word
        word = word[:-1] if word[-1] == word[-2] else word
    return word[:3] + word[3:].replace("our", "or").replace("iz", "is")


_LIGHT_STEMS = frozenset(map(stem, _LIGHT))


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word not in _PREPOSITIONS and not is_slot(word)


def is_light(word: str) -> bool:
    return stem(word) in _LIGHT_STEMS


@lru_cache(50_000)
def operator_of(word: str) -> str | None:
    """What a word does to the answer, if it negates, orders, bounds or restricts it."""
    if word in _NEGATIONS:
        return "not"
    if (grade := GRADES.get(word)) and not grade.is_positive:
        return repr(grade)  # "Largest" and "biggest" are one operator.
    if word in _OPERATORS or not word[0].isalpha() and not is_slot(word) or ordinal(word):
        return str(ordinal(word) or word)
    return implied_gender(word)


def stems(words: Iterable[str]) -> tuple[str, ...]:
    """Of the content words only."""
    return tuple(stem(word) for word in words if is_content(word))


class Lexicon:
    """The words by which a graph calls its relations."""

    def __init__(self, graph: Graph) -> None:
        self._names = {
            predicate: {stems(name_words(name)) for name in (relation.label, *relation.aliases)}
            for predicate, relation in graph.relations.items()
        }
        self._labels = {
            predicate: stems(name_words(relation.label))
            for predicate, relation in graph.relations.items()
        }
        self._all_labels = set(self._labels.values())
        self._all_names = set[tuple[str, ...]]().union(*self._names.values())
        self._all_stems = {stem for name in self._all_names for stem in name}

    def knows(self, stem: str) -> bool:
        return stem in self._all_stems

    def is_name(self, words: Iterable[str]) -> bool:
        return stems(words) in self._all_names

    def is_label(self, words: Iterable[str]) -> bool:
        return stems(words) in self._all_labels

    def label(self, predicate: str) -> tuple[str, ...]:
        return self._labels.get(predicate, ())

    def names(self, predicate: str) -> set[tuple[str, ...]]:
        """The stems of each name of a relation, given in its plain form."""
        return self._names.get(predicate, set())


_lexicons: WeakKeyDictionary[Graph, Lexicon] = WeakKeyDictionary()


def lexicon_of(graph: Graph) -> Lexicon:
    if graph not in _lexicons:
        _lexicons[graph] = Lexicon(graph)
    return _lexicons[graph]
