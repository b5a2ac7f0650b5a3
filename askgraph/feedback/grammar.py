"""Reads from a wording's function words what it asks for, and which way round it is."""

import re
from collections.abc import Sequence
from enum import Enum

from askgraph.feedback.keys import is_slot
from askgraph.feedback.words import is_content, is_light, operator_of
from askgraph.linking.english import AUXILIARIES, word_set

_BE = word_set("is are was were s been")
_QUESTION_WORDS = word_set("what whats which who whom whose where when how why")
_DO = word_set("do does did")
_HAVE = word_set("has have had")
PREPOSITIONS = word_set("of to for in on at with from into")
_REQUEST = re.compile(
    r"^(please )?((can|could|would|will) you (please )?|do you |i (d |would )?(like|want) to )?"
    r"((tell|give|show) (me |us )?|know |find out |i wonder )?"
)
_OPENING_CLAUSE = re.compile(
    r"^(when|if) (?!(is|was|were|did|does|do|will) ).* (?=(what|wh[oi]\w*) )"
)


class Wants(Enum):
    """In the order in which they are tested, each with the words that ask for it."""

    WHETHER = rf"^({'|'.join(sorted(AUXILIARIES))}|if|whether)\b"
    COUNT = r"\bhow many\b|^(what (is|s) )?(total )?number of\b|^count\b"
    HOW = r"\b(how|why)\b"
    TIME = r"\b(what|which) (year|date|day|time)s?\b|^(\w+ )?whens?\b|\bwhen$|\bdate (on|when)\b"
    PLACE = r"^(from )?wheres?\b|\bwhere$|\b(what|which) (place|location)\b"
    PERSON = r"^(\w+ ){0,2}who[ms]?\b|\bwhom?$|\bwhose\b"
    THING = ""


class Role(Enum):
    ACTS = "X mentored, by X, X is the mentor of"
    UNDERGOES = "mentored X, X's mentor, the mentor of X"


_WANTS = [(wants, re.compile(wants.value)) for wants in Wants]


def wants(words: Sequence[str]) -> Wants:
    text = _REQUEST.sub("", " ".join(words))
    text = _OPENING_CLAUSE.sub("", text)
    return next(wants for wants, pattern in _WANTS if pattern.search(text))


def has_question_word(words: Sequence[str]) -> bool:
    """Without one, as in "Name the...", a wording leaves open what sort of thing it wants."""
    return any(word in _QUESTION_WORDS for word in words)


def focus(words: Sequence[str]) -> int | None:
    """The noun that says what sort of thing is wanted: "Which *city*", "List the *films* where"."""
    for index, word in enumerate(words[:-1]):
        noun, following = words[index + 1], words[index + 2 : index + 3]
        if is_content(noun) and not operator_of(noun):
            if word in ("which", "what", "many"):
                return index + 1
            if following and following[0] in ("that", "who", "where", "which", "whose"):
                return index + 1
    return None


def role(words: Sequence[str], slot: int) -> Role | None:
    """The part that the entity at `words[slot]` plays; None where the wording does not show it.

    >>> [role(text.split(), 2).name for text in ("who mentored {x}", "who did {x} mentor")]
    ['UNDERGOES', 'ACTS']
    """
    before, rest = words[slot - 1] if slot else "", words[slot + 1 :]
    after = rest[0] if rest else ""
    if after == "s":
        return Role.UNDERGOES
    if before == "by":
        return Role.ACTS
    if before in _DO:
        if "have" in rest:
            return Role.UNDERGOES
        return None if after in ("call", "consider", "count", "regard") else Role.ACTS
    if before in _HAVE:
        return Role.ACTS if rest else None
    if after in _HAVE and "as" in rest:
        return Role.UNDERGOES
    if before in _BE or after in _BE and before not in PREPOSITIONS:
        return _role_with_be(words, rest[1:] if after in _BE else rest)
    if before in PREPOSITIONS:
        return Role.UNDERGOES if slot > 1 else None
    is_followed = bool(after) and is_content(after)
    if before and not is_slot(before) and is_content(before) and not is_light(before):
        return None if is_followed else Role.UNDERGOES
    return Role.ACTS if is_followed and (after.endswith("ed") or rest[-1] == "whom") else None


def _role_with_be(words: Sequence[str], rest: Sequence[str]) -> Role | None:
    if "whose" in words:
        return Role.ACTS
    rest = rest[:-1] if rest[-1:] in (["whom"], ["who"], ["what"]) else rest
    last = words[0] if words[0] in ("by", "of") else rest[-1] if rest else ""
    if last == "by" or "by" in rest[:2]:
        return Role.UNDERGOES
    if not rest:
        return None
    if rest[0].endswith("ing"):
        return Role.ACTS
    is_noun = not rest[0].endswith(("ed", "en", "orn"))
    return Role.ACTS if is_noun and last in ("of", "to") else None
