"""English words of degree: which way they order, and the measures that they speak of."""

from typing import NamedTuple


class Grade(NamedTuple):
    """`numbers` and `dates`: whether the word wants the greatest; None if it cannot apply."""

    numbers: bool | None
    dates: bool | None
    measures: tuple[str, ...] = ()
    is_comparative: bool = False
    is_positive: bool = False
    """The plain form ("populous"), which orders only after "most" or "more"."""

    def reversed(self) -> "Grade":
        numbers, dates = (None if way is None else not way for way in (self.numbers, self.dates))
        return self._replace(numbers=numbers, dates=dates)


_SIZE = "area population size"
_BEGINNING = "birth inception founding publication release start age"
# Plain, comparative and superlative forms; the way for numbers; for dates; the measures.
_ADJECTIVES: tuple[tuple[str, bool | None, bool | None, str], ...] = (
    ("big bigger biggest", True, None, _SIZE),
    ("large larger largest", True, None, _SIZE),
    ("small smaller smallest", False, None, _SIZE),
    ("great greater greatest", True, None, ""),
    ("high higher highest", True, None, "elevation height"),
    ("low lower lowest", False, None, "elevation"),
    ("tall taller tallest", True, None, "height elevation"),
    ("short shorter shortest", False, None, "length height duration"),
    ("long longer longest", True, None, "length duration runtime"),
    ("deep deeper deepest", True, None, "depth"),
    ("shallow shallower shallowest", False, None, "depth"),
    ("wide wider widest", True, None, "width"),
    ("narrow narrower narrowest", False, None, "width"),
    ("heavy heavier heaviest", True, None, "mass weight"),
    ("- lighter lightest", False, None, "mass weight"),
    ("dense denser densest", True, None, "density"),
    ("fast faster fastest", True, None, "speed"),
    ("slow slower slowest", False, None, "speed"),
    ("hot hotter hottest", True, None, "temperature"),
    ("cold colder coldest", False, None, "temperature"),
    ("rich richer richest", True, None, "worth gdp revenue"),
    ("poor poorer poorest", False, None, "worth gdp revenue"),
    ("cheap cheaper cheapest", False, None, "price cost budget"),
    ("far farther farthest", True, None, "distance"),
    ("- closer closest", False, None, "distance"),
    ("expensive - -", True, None, "price cost budget"),
    ("populous - -", True, None, "population"),
    ("populated - -", True, None, "population"),
    ("massive - -", True, None, "mass"),
    ("old older oldest", True, False, _BEGINNING),
    ("- elder eldest", True, False, _BEGINNING),
    ("young younger youngest", False, True, _BEGINNING),
    ("- newer newest", None, True, _BEGINNING),
    ("recent - -", None, True, _BEGINNING),
    ("recently - -", None, True, ""),
    ("- earlier earliest", None, False, _BEGINNING),
    ("- later latest", None, True, _BEGINNING),
    ("- - first", None, False, _BEGINNING),
    ("- - last", None, True, _BEGINNING),
    ("- more most", True, None, ""),
    ("- less least", False, None, ""),
    ("- fewer fewest", False, None, ""),
    ("- - top", True, None, ""),
    ("- - maximum", True, None, ""),
    ("- - max", True, None, ""),
    ("- - minimum", False, None, ""),
    ("- - min", False, None, ""),
)

GRADES = {
    form: Grade(numbers, dates, tuple(measures.split()), degree == 1, degree == 0)
    for forms, numbers, dates, measures in _ADJECTIVES
    for degree, form in enumerate(forms.split())
    if form != "-"
}
