"""Numbers and years as people write them, and the bounds that they set."""

import math
from typing import NamedTuple

from askgraph.query.model import Operator
from askgraph.training.generation.lists import words
from askgraph.training.generation.text import Dice

# Downward and upward; in each, the strict comparison and the loose one.
_COMPARISONS: tuple[tuple[tuple[Operator, str], ...], ...] = (
    (("<", "(less than|under|below|less than)"), ("<=", "(at most|no more than|up to)")),
    ((">", "(more than|more than|over|above|greater than)"), (">=", "(at least|no less than)")),
)


class Range(NamedTuple):
    text: str
    bounds: tuple[tuple[Operator, int], ...]


def cardinal(number: int, dice: Dice) -> str:
    names = words("numbers")["cardinal"]
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand")):
        if size <= number < 1000 * size and dice.chance(0.1 if size == 1000 else 0.8):
            whole, rest = divmod(number, size)
            return f"{number / size:g} {name}" if rest else f"{cardinal(whole, dice)} {name}"
    if 0 < number <= len(names) and dice.chance(0.45):
        return names[number - 1]
    return f"{number:,}" if dice.chance(0.4) else str(number)


def ordinal(number: int, dice: Dice) -> str:
    if dice.chance(0.75):
        return words("numbers")["ordinal"][number - 1]
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def limit(value: float, upward: bool, dice: Dice) -> Range:
    """A round bound, or two, near a value of 1 or more."""
    unit = 10 ** max(int(math.log10(value)) - dice.chance(0.25), 0)
    low = int(value // unit * unit)
    high = low + unit
    if dice.chance(0.08):
        text = f"between {cardinal(low, dice)} and {cardinal(high, dice)}"
        return Range(text, ((">=", low), ("<=", high)))
    operator, wording = _COMPARISONS[upward][dice.chance(0.2)]
    bound = low if upward else high
    return Range(f"{dice.say(wording)} {cardinal(bound, dice)}", ((operator, bound),))


def period(year: int, dice: Dice) -> Range:
    """A stretch of years that holds this one."""
    unit = dice.pick((1, 5, 10, 10, 50))
    low, high = (year - 1) // unit * unit, (year // unit + 1) * unit
    decade = year // 10 * 10
    return dice.favour(
        (
            Range(f"in {year}", (("=", year),)),
            Range(f"after {low}", ((">", low),)),
            Range(f"before {high}", (("<", high),)),
            Range(f"since {low}", ((">=", low),)),
            Range(f"between {low} and {high}", ((">=", low), ("<=", high))),
            Range(f"in the {decade}s", ((">=", decade), ("<=", decade + 9))),
            dice.pick(
                (
                    Range(f"prior to {high}", (("<", high),)),
                    Range(f"later than {low}", ((">", low),)),
                    Range(f"in the year {year}", (("=", year),)),
                )
            ),
        )
    )
