"""The committed sample graph, and the checks that its build makes on the fact files."""

import gzip
from pathlib import Path

import pytest
from pyoxigraph import Literal, NamedNode, QuerySolutions, RdfFormat, Store, parse

from demo.sample.cities import Cities
from demo.sample.model import Catalogue, Entity, FactError, Time
from demo.sample.tables import read_rows
from demo.sample.written import Facts, declare

GRAPH = Path(__file__).parent.parent / "demo/sample/sample.ttl.gz"


class Sample:
    def __init__(self) -> None:
        parser = parse(gzip.decompress(GRAPH.read_bytes()), RdfFormat.TURTLE)
        self.store = Store()
        self.store.extend(parser)
        self.prefixes = parser.prefixes

    def select(self, pattern: str) -> list[str]:
        """The sorted distinct values of ?x."""
        rows = self.store.query(f"SELECT DISTINCT ?x {{ {pattern} }}", prefixes=self.prefixes)
        assert isinstance(rows, QuerySolutions)
        terms = [row["x"] for row in rows]
        return sorted(term.value for term in terms if isinstance(term, Literal | NamedNode))


@pytest.fixture(scope="module")
def sample() -> Sample:
    return Sample()


def test_size(sample: Sample) -> None:
    assert len(sample.store) > 40_000
    assert GRAPH.stat().st_size < 3_000_000
    assert len(sample.select("?x wdt:P31 e:human")) >= 500
    assert len(sample.select("?x wdt:P31 e:country")) == 197
    assert len(sample.select("?x wdt:P31 e:chemical-element")) == 118
    assert len(sample.select("?x wdt:P31 e:u-s-state ; wdt:P36 ?capital")) == 50
    assert len(sample.select("?x wdt:P31 e:planet")) == 8


@pytest.mark.parametrize(
    ("subject", "path", "expected"),
    [
        ("Gal Gadot", "wdt:P19", ["Petah Tikva"]),
        ("Pluto", "wdt:P61", ["Clyde Tombaugh"]),
        ("Washington, D.C.", "wdt:P1376", ["United States"]),
        ("Sinéad O'Connor", "wdt:P27", ["Ireland"]),
        ("J. R. R. Tolkien", "wdt:P19/wdt:P17", ["South Africa"]),
        ("Bank of England", "wdt:P159/wdt:P17", ["United Kingdom"]),
        ("Ryan Gosling", "wdt:P19/wdt:P17", ["Canada"]),
        ("Harvard University", "wdt:P131/wdt:P131", ["Massachusetts"]),
        ("Georgia", "wdt:P36", ["Atlanta", "Tbilisi"]),
        ("United States", "wdt:P47", ["Canada", "Mexico"]),
        ("Germany", "wdt:P36", ["Berlin"]),
        ("Germany", "p:P36/ps:P36", ["Berlin", "Bonn"]),
        ("Bonn", "wdt:P1376", []),
        ("France", "wdt:P38", ["euro"]),
        ("France", "wdt:P35", ["Emmanuel Macron"]),
        ("Tom Hanks", "wdt:P26", ["Rita Wilson"]),
        ("Marie Curie", "wdt:P40", ["Irène Joliot-Curie", "Ève Curie"]),
        ("Malia Obama", "wdt:P3373", ["Sasha Obama"]),
        ("Barack Obama", "p:P39/pq:P1365", ["George W. Bush"]),
        ("Nile", "p:P2043/psv:P2043/wikibase:quantityUnit", ["kilometre"]),
        ("Nile", "p:P2043/psn:P2043/wikibase:quantityUnit", ["metre"]),
    ],
)
def test_known_facts(sample: Sample, subject: str, path: str, expected: list[str]) -> None:
    assert sample.select(f'?s rdfs:label "{subject}"@en ; {path}/rdfs:label ?x') == expected


def test_washington_has_a_population(sample: Sample) -> None:
    (population,) = sample.select('?s rdfs:label "Washington, D.C."@en ; wdt:P1082 ?x')
    assert 600_000 < int(population) < 800_000


def test_office_holder_at_a_date(sample: Sample) -> None:
    assert sample.select("""
        wd:Q30 p:P35 [ ps:P35/rdfs:label ?x ; pq:P580 ?start ; pq:P582 ?end ]
        FILTER(YEAR(?start) <= 1990 && YEAR(?end) >= 1990)
    """) == ["George H. W. Bush"]


def test_presidents_are_numbered_without_gaps(sample: Sample) -> None:
    term = "?s p:P39 [ ps:P39 e:president-of-the-united-states ; pq:P1545 {} ] ."
    assert sorted(map(int, sample.select(term.format("?x")))) == list(range(1, 48))
    assert sample.select(term.format('"16"') + "?s rdfs:label ?x") == ["Abraham Lincoln"]


def test_date_precision(sample: Sample) -> None:
    precision = "p:P569/psv:P569/wikibase:timePrecision ?x"
    assert sample.select(f"e:gal-gadot {precision}") == ["11"]
    assert sample.select(f"e:ludwig-van-beethoven {precision}") == ["10"]
    assert sample.select(f"e:julius-caesar {precision}") == ["9"]
    assert sample.select("e:julius-caesar wdt:P570 ?x") == ["-0043-01-01T00:00:00Z"]


VIOLATIONS = {
    "no label or description": """
        ?p wikibase:statementProperty ?ps . ?st ?ps ?x FILTER(isIRI(?x))
        FILTER NOT EXISTS { ?x rdfs:label ?label ; schema:description ?description }""",
    "undeclared property": """
        { SELECT DISTINCT ?x { ?s ?x ?o } } FILTER(STRSTARTS(STR(?x), STR(p:)))
        FILTER NOT EXISTS { ?p ?link ?x ; wikibase:propertyType ?type }""",
    "preferred but ended": "?x wikibase:rank wikibase:PreferredRank ; pq:P582 ?end",
    "date or quantity with no value node": """
        ?p wikibase:statementValue ?psv ; wikibase:statementProperty ?ps . ?x ?ps ?value
        FILTER NOT EXISTS { ?x ?psv ?node }""",
    "several units": """
        SELECT ?x { ?st ?x [ wikibase:quantityUnit ?unit ] }
        GROUP BY ?x HAVING(COUNT(DISTINCT ?unit) > 1)""",
    "one-way marriage": """
        ?x p:P26/ps:P26 ?spouse FILTER NOT EXISTS { ?spouse p:P26/ps:P26 ?x }""",
    "one-way border": "?x wdt:P47 ?other FILTER NOT EXISTS { ?other wdt:P47 ?x }",
    "several heads of state": "?x wdt:P35 ?one, ?other FILTER(?one != ?other)",
    "died before birth": "?x wdt:P569 ?born ; wdt:P570 ?died FILTER(?died < ?born)",
    "born before a parent": """
        ?parent wdt:P40 ?x ; wdt:P569 ?first . ?x wdt:P569 ?second FILTER(?second < ?first)""",
    "country with no capital or demonym": """
        ?x wdt:P31 e:country FILTER NOT EXISTS { ?x wdt:P36 ?capital ; wdt:P1549 ?demonym }""",
}


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_consistency(sample: Sample, violation: str) -> None:
    assert sample.select(VIOLATIONS[violation]) == []


def test_direct_values_are_the_best_ranked_statements(sample: Sample) -> None:
    # One query a property: with a variable predicate Oxigraph takes over a minute.
    for iri in sample.select("?x a wikibase:Property"):
        prop = iri.rpartition("/")[2]
        direct = f"?x wdt:{prop} ?value"
        best = f"?x p:{prop} ?st . ?st ps:{prop} ?value FILTER EXISTS {{ ?st a wikibase:BestRank }}"
        assert sample.select(f"{{ {direct} }} MINUS {{ {best} }}") == []
        assert sample.select(f"{{ {best} }} MINUS {{ {direct} }}") == []


def add_facts(text: str, folder: Path, monkeypatch: pytest.MonkeyPatch) -> Catalogue:
    """Read `text` as a fact file, in a world of two Portlands."""
    place = {"name": "Portland", "countrycode": "US", "longitude": 0, "latitude": 0}
    records = {
        region: place
        | {"geonameid": size, "population": size, "admin1code": region, "alternatenames": []}
        for region, size in (("OR", 650_000), ("ME", 68_000))
    }
    monkeypatch.setattr("demo.sample.cities.geonames", lambda name: records)
    catalogue = Catalogue()
    catalogue.add(Entity("country", "United States"), "US")
    catalogue.add(Entity("class", "city"), "city", "big city")
    path = folder / "people.txt"
    path.write_text(f"new person: | born | birthplace\n{text}\n", encoding="utf-8")
    rows = list(read_rows(path))
    declare(catalogue, rows)
    Facts(catalogue, Cities(catalogue)).add(rows)
    return catalogue


def test_a_region_tells_namesakes_apart(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    catalogue = add_facts("Stephen King | 1947-09-21 | Portland/US-ME", tmp_path, monkeypatch)
    king = catalogue.find("Stephen King", "person")
    assert king.time("P569") == Time(1947, 9, 21)
    assert king.items("P19")[0].values("P1082") == [68_000]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Ann | 1947 | Portland/US", "ambiguous city"),
        ("Ann | 1947 | Portland", "needs its country"),
        ("Ann | 1947 | Atlantis/US", "unknown city"),
        ("Ann | 1947-02-30", "not a date"),
        ("Ann | spouse=Bob", "unknown person"),
        ("Ann | spouse=Ann @1990..1980", "ends before it starts"),
        ("Ann | shoe size=9", "unknown column"),
        ("Ann | 1947 | Portland/US-ME | 2000", "more cells than columns"),
        ("Ann\nAnn", "declared twice"),
    ],
)
def test_a_bad_fact_fails_the_build(
    row: str, message: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    with pytest.raises(FactError, match=rf"people\.txt:\d: .*{message}"):
        add_facts(row, tmp_path, monkeypatch)
