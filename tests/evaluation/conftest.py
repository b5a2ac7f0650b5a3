"""A studio whose directors write their own films, so that one edge suggests another."""

import json
import random

import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.pipeline import Pipeline

SYLLABLES = ["ba", "dor", "fen", "gri", "lum", "mox", "nar", "pel", "quo", "tis", "vu", "wex"]
NAMES = [(a + b).title() for a in SYLLABLES for b in SYLLABLES]
FILMS = [f"{name} {ending}" for name in NAMES for ending in ("Rising", "Falls")]
PEOPLE = [f"{first} {name}son" for name in NAMES[:60] for first in ("Ann", "Tom")]
TOWNS = [f"{name}ville" for name in NAMES[:20]]
DEAD, LIVING = PEOPLE[:60], PEOPLE[60:]
dice = random.Random(5)
AUTHOR = {film: dice.choice(PEOPLE) for film in FILMS}
HOME = {person: dice.choice(TOWNS) for person in PEOPLE}
UNCREDITED = FILMS[0]
"""The graph lacks its director."""


def facts():
    for film, author in AUTHOR.items():
        yield film, "writer", author
        yield film, "genre", dice.choice(["Drama", "Comedy", "Western"])
        if film != UNCREDITED:
            yield film, "director", author
    for number, person in enumerate(PEOPLE):
        yield person, "place of birth", HOME[person]
        if person in DEAD:
            yield person, "place of death", HOME[person]
            yield person, "year of death", str(1900 + number)


@pytest.fixture(scope="package")
def studio_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("studio") / "studio.txt"
    path.write_text("".join("|".join(fact) + "\n" for fact in facts()))
    return path


@pytest.fixture(scope="package")
def studio(studio_file, session_home):
    load_graph("studio", [studio_file])
    return Pipeline(open_graph("studio"))


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def report(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
