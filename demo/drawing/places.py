"""A globe for one place, and a map for several."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from askgraph.result import Value
from askgraph.showing.series import Context
from demo.charts import BRIGHT, figure_of, plain
from demo.drawing.chart import Chart

_HEIGHT = 270
_ASPECT = 1.6
_LEAST_DEGREES = 12
_MOST_NAMED = 14
# With a year in it, the description is of a former country, whose outline the map lacks.
_COUNTRY = re.compile(r"(island |landlocked )?(country|sovereign state) \D*")
_SHADE = "rgba(59, 130, 246, 0.35)"
_LINE = "rgba(128, 138, 158, 0.55)"
_WORLD = {
    **{"bgcolor": "rgba(0, 0, 0, 0)", "showframe": False, "showlakes": False},
    **{"showland": True, "landcolor": "rgba(128, 138, 158, 0.2)"},
    **{"showocean": True, "oceancolor": "rgba(59, 130, 246, 0.07)"},
    **{"showcountries": True, "countrycolor": _LINE, "countrywidth": 0.5},
    **{"coastlinecolor": _LINE, "coastlinewidth": 0.5},
}


class _Place(NamedTuple):
    thing: Value
    latitude: float
    longitude: float


def map_of(context: Context) -> Chart | None:
    places = [
        _Place(thing, *point)
        for thing in context.things
        if (point := thing.coordinates or context.capitals.get(thing.value, thing).coordinates)
    ]
    if not places:
        return None
    view = _globe(places[0]) if len(places) == 1 else _region(places)
    layout = {"geo": _WORLD | view, "margin": dict.fromkeys("lrtb", 0)}
    figure = figure_of([_countries(places), _markers(places)], layout)
    return Chart("Map", figure, _HEIGHT, _caption(places, len(context.things)))


def _caption(places: Sequence[_Place], things: int) -> str:
    notes = [f"{len(places):,} of the {things:,} are on the map."] * (len(places) < things)
    if any(place.thing.coordinates is None for place in places):
        notes.append("A dot marks the capital.")
    return " ".join(notes)


def _markers(places: Sequence[_Place]) -> dict[str, Any]:
    is_named = len(places) <= _MOST_NAMED
    return {
        "type": "scattergeo",
        "lat": [place.latitude for place in places],
        "lon": [place.longitude for place in places],
        "text": [plain(place.thing.label, 40) for place in places],
        "mode": "markers+text" if is_named else "markers",
        "textposition": [_side(place, places) for place in places] if is_named else "top center",
        "textfont": {"size": 15 if len(places) == 1 else 12, "weight": 600},
        "marker": {
            "size": 10 if is_named else 7,
            "color": BRIGHT,
            "line": {"color": "white", "width": 1},
        },
        "hoverinfo": "text",
    }


def _side(place: _Place, places: Sequence[_Place]) -> str:
    """Away from the nearest other place, so that the two names do not meet."""
    others = (other for other in places if other is not place)
    nearest = min(others, key=lambda other: math.dist(other[1:], place[1:]), default=place)
    return "bottom center" if nearest.latitude > place.latitude else "top center"


def _countries(places: Sequence[_Place]) -> dict[str, Any]:
    names = [plain(p.thing.label) for p in places if _COUNTRY.fullmatch(p.thing.description)]
    return {
        "type": "choropleth",
        "locationmode": "country names",
        "locations": names,
        "z": [1] * len(names),
        "colorscale": [[0, _SHADE], [1, _SHADE]],
        "marker": {"line": {"color": BRIGHT, "width": 0.7}},
        "showscale": False,
        "hoverinfo": "skip",
    }


def _globe(place: _Place) -> dict[str, Any]:
    rotation = {"lat": place.latitude, "lon": place.longitude}
    return {"projection": {"type": "orthographic", "rotation": rotation}}


def _region(places: Sequence[_Place]) -> dict[str, Any]:
    latitudes, longitudes = [p.latitude for p in places], [p.longitude for p in places]
    north, east = (max(latitudes) + min(latitudes)) / 2, (max(longitudes) + min(longitudes)) / 2
    stretch = _ASPECT / max(math.cos(math.radians(north)), 0.3)
    spans = max(latitudes) - min(latitudes), (max(longitudes) - min(longitudes)) / stretch
    tall = 1.35 * max(*spans, _LEAST_DEGREES) / 2
    if abs(north) + tall > 75 or tall * stretch > 100:
        return {"projection": {"type": "natural earth"}}
    return {
        "projection": {"type": "mercator", "rotation": {"lon": east}},
        "lataxis": {"range": [north - tall, north + tall]},
        "lonaxis": {"range": [east - tall * stretch, east + tall * stretch]},
    }
