"""Whether two wordings with the same words put them together the same way round."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from askgraph.feedback.grammar import PREPOSITIONS, role
from askgraph.feedback.words import is_content, is_light, stem

_OPPOSITES = ({"from"}, {"to", "into"})
# These place a thing, and do not show who does what: "used in Peru", "Peru uses".
_OF_PLACE = ("in", "on", "at", "during")


class Place(NamedTuple):
    """A slot in a wording."""

    words: Sequence[str]
    at: int

    @property
    def before(self) -> str:
        return self.words[self.at - 1] if self.at else ""

    @property
    def anchor(self) -> str:
        """The stem that governs it, which tells "born in X" from "died in Y"."""
        earlier = reversed(self.words[: self.at])
        return next((stem(word) for word in earlier if is_content(word)), "")

    def strands(self, preposition: str) -> bool:
        """Whether the preposition belongs to the answer here: "What is X located *in*?"."""
        return self.before != preposition and preposition == self.words[-1]

    def depths(self) -> dict[str, int]:
        """How many steps each noun is from the slot: "the wife (2) of X's father (1)"."""
        found, depth = {}, 0
        rest = self.words[self.at + 1 :]
        for word in rest if rest[:1] in (["s"], ("s",)) else ():
            depth += word == "s"
            found[word] = depth
        own = depth
        for word in reversed(self.words[: self.at]):
            depth += word == "of"
            if depth > own:
                found[word] = depth
        return {stem(w): d for w, d in found.items() if is_content(w) and not is_light(w)}


def are_opposed(one: Place, other: Place) -> bool:
    """ "From X" and "to X", or "X's wife's father" and "X's father's wife"."""
    if all({one.before, other.before} & side for side in _OPPOSITES):
        return True
    first, second = one.depths(), other.depths()
    pairs = combinations(first.keys() & second.keys(), 2)
    return any((first[a] - first[b]) * (second[a] - second[b]) < 0 for a, b in pairs)


def are_reversed(taught: Place, asked: Place) -> bool:
    """Whether the entity stands, in one, where the answer does in the other."""
    if "and" in taught.words[max(taught.at - 1, 0) : taught.at + 2]:
        return False  # "A and B" play the same part.
    for one, other in ((taught, asked), (asked, taught)):
        if one.before in PREPOSITIONS and other.strands(one.before):
            return True
    if taught.before in _OF_PLACE or asked.before in _OF_PLACE:
        return False
    roles = {role(*taught), role(*asked)}
    return len(roles) == 2 and None not in roles
