"""Templates, and the marks that keep track of proper names while a question is put together."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

OPEN, CLOSE = "\x02", "\x03"
MARKED = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_PREPOSITIONS = re.compile(r"(?:(?:in|at|on|as|with|of|for|to)\|?)+")
_SLOT = re.compile(r"\b[A-Z_]\b")
_JUST_A_NAME = re.compile(rf"(the )?{MARKED.pattern}")


class DeadEnd(Exception):
    """The sampled facts do not make a question of the wanted kind. The caller draws again."""


def require(condition: object) -> None:
    if not condition:
        raise DeadEnd


def marked(name: str) -> str:
    return OPEN + name + CLOSE


def unmarked(text: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The plain text, and the character ranges of its marked names."""
    names = tuple(
        (name.start() - 2 * number, name.end() - 2 * number - 2)
        for number, name in enumerate(MARKED.finditer(text))
    )
    return MARKED.sub(r"\1", text), names


def is_name(text: str) -> bool:
    return _JUST_A_NAME.fullmatch(text) is not None


def without_article(text: str) -> str:
    return text.removeprefix("the ")


def expansions(template: str) -> list[str]:
    """
    >>> expansions("was (first|) made (in|at)")
    ['was first made in', 'was first made at', 'was made in', 'was made at']
    """
    if (group := _ALTERNATIVES.search(template)) is None:
        return [" ".join(template.split())]
    before, after = template[: group.start()], template[group.end() :]
    return [text for part in group[1].split("|") for text in expansions(before + part + after)]


class Dice(Random):
    is_plain = False
    """Whether to keep to what a careful person would write: no slips, no far-fetched wording."""

    def oddly(self, probability: float) -> bool:
        """Whether to do something that only makes a model more robust."""
        return self.chance(probability) and not self.is_plain

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        require(items)
        return self.choice(items)

    def favour(self, items: Sequence[Item]) -> Item:
        """Like `pick`, but earlier items are likelier: lists start with the usual wording."""
        require(items)
        return items[int(len(items) * self.random() ** (9 if self.is_plain else 1.5))]

    def _alternative(self, group: re.Match[str]) -> str:
        # Of "in" and "at", the first is the one that suits most names.
        parts = group[1].split("|")
        return (
            parts[0] if self.is_plain and _PREPOSITIONS.fullmatch(group[1]) else self.choice(parts)
        )

    def say(self, template: str, **slots: str) -> str:
        """Choose among each "(a|b)", and fill the one-letter slots.

        >>> Dice().say("who (wrote|wrote) X", X="Emma")
        'who wrote Emma'
        """
        while "(" in template:
            template = _ALTERNATIVES.sub(self._alternative, template)
        return " ".join(_SLOT.sub(lambda slot: slots.get(slot[0], slot[0]), template).split())
