"""Dates, numbers and points in words, claiming no more than the graph does."""

import re
from decimal import Decimal, InvalidOperation

YEAR, MONTH, DAY = 9, 10, 11
"""Precisions, as Wikidata numbers them. Each step below YEAR is ten times coarser."""
_MILLENNIUM, _CENTURY, _DECADE = 6, 7, 8
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_DATE = re.compile(r"([+-]?\d{1,12})(?:-(0\d|1[0-2])(?:-(\d\d)(?:T(\d\d:\d\d:\d\d)(.*))?)?)?(?!\d)")
_POINT = re.compile(r"(?:<([^>]*)> )?point ?\(([-+\d.e]+) ([-+\d.e]+)\)", re.IGNORECASE)
_EARTH = (
    None,
    "http://www.wikidata.org/entity/Q2",
    "http://www.opengis.net/def/crs/OGC/1.3/CRS84",
)
_SYMBOLS = {
    **{"metre": "m", "kilometre": "km", "centimetre": "cm", "millimetre": "mm", "foot": "ft"},
    **{"square metre": "m²", "square kilometre": "km²", "hectare": "ha", "mile": "mi"},
    **{"kilogram": "kg", "gram": "g", "tonne": "t", "pound": "lb", "dalton": "Da", "inch": "in"},
    **{"second": "s", "minute": "min", "hour": "h", "astronomical unit": "au"},
    **{"degree celsius": "°C", "degree fahrenheit": "°F", "kelvin": "K", "percent": "%", "1": ""},
}
_TAKES_PLURAL = ("day", "week", "month", "year", "euro", "dollar")
_SMALLEST_GROUPED = 10_000


def date_text(lexical: str, precision: int | None = None, has_year_zero: bool = True) -> str:
    """Without a precision, all that is written is meant.

    >>> date_text("-0043-03-15T00:00:00Z", DAY), date_text("1879-01-01T00:00:00Z", YEAR)
    ('15 March 44 BCE', '1879')
    >>> date_text("1801-01-01T00:00:00Z", 7), date_text("-13798000000-01-01T00:00:00", 3)
    ('19th century', '13,798,000,000 BCE')
    """
    if not (match := _DATE.match(lexical)):
        return lexical
    year, month, day = (int(part or 0) for part in match.groups()[:3])
    time, zone = match.groups()[3:]
    era = " BCE" if year <= 0 else ""
    # Wikidata's RDF counts a year zero only in dates that are precise to the year.
    if era and has_year_zero and (precision is None or precision >= YEAR):
        year -= 1
    year = abs(year) or 1
    if precision == _DECADE:
        return f"{year // 10 * 10}s{era}"
    if precision in (_CENTURY, _MILLENNIUM):
        years, name = (100, "century") if precision == _CENTURY else (1000, "millennium")
        return f"{_ordinal((year - 1) // years + 1)} {name}{era}"
    text = f"{year:,}{era}" if year >= _SMALLEST_GROUPED else f"{year}{era}"
    if month and (precision is None or precision >= MONTH):
        text = f"{_MONTHS[month - 1]} {text}"
        if day and (precision is None or precision >= DAY):
            text = f"{day} {text}"
    if time and time != "00:00:00" and (precision is None or precision > DAY):
        text += f", {time}{zone.replace('Z', ' UTC')}"
    return text


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def quantity_text(lexical: str, unit: str = "") -> str:
    """
    >>> quantity_text("+8848.86", "metre"), quantity_text("1.77123e+08"), quantity_text("88", "day")
    ('8848.86 m', '177,123,000', '88 days')
    """
    try:
        number = Decimal(lexical)
    except InvalidOperation:
        return lexical
    if not number.is_finite() or abs(number.adjusted()) > 30:
        text = lexical
    else:
        text = format(number, ",f" if abs(number) >= _SMALLEST_GROUPED else "f")
    if number.is_finite() and number != 1 and unit.endswith(_TAKES_PLURAL):
        unit += "s"
    return f"{text} {_SYMBOLS.get(unit.lower(), unit)}".rstrip()


def on_earth(latitude: str, longitude: str) -> tuple[float, float] | None:
    try:
        place = float(latitude), float(longitude)
    except ValueError:
        return None
    return place if abs(place[0]) <= 90 and abs(place[1]) <= 360 else None


def read_point(lexical: str) -> tuple[str, tuple[float, float] | None] | None:
    """A WKT point in words and, if it is on Earth, as latitude and longitude.

    >>> read_point("POINT(13.38 52.52)")
    ('52.52° N, 13.38° E', (52.52, 13.38))
    """
    match = _POINT.fullmatch(lexical)
    if not match or not (place := on_earth(match[3], match[2])):
        return None
    text = ", ".join(
        f"{abs(degrees):.8g}° {sides[degrees < 0]}"
        for degrees, sides in zip(place, ("NS", "EW"), strict=True)
    )
    return (text, place) if match[1] in _EARTH else (f"{text}, not on Earth", None)


def duration_text(seconds: float) -> str:
    """
    >>> duration_text(1), duration_text(1000), duration_text(200_000)
    ('1 second', '17 minutes', '2 days')
    """
    units = (("day", 86_400), ("hour", 3600), ("minute", 60))
    unit, size = next((unit for unit in units if seconds >= 2 * unit[1]), ("second", 1))
    count = max(round(seconds / size), 1)
    return f"{count} {unit}{'s' * (count > 1)}"
