import pytest
from pyoxigraph import NamedNode

from askgraph.answers.values import page_of, present
from askgraph.literals import date_text, quantity_text, read_point
from askgraph.parsers.base import Reading
from askgraph.query.dialects import DBO, DBR, PQ, WD, WDT, P
from askgraph.query.model import Follow, Measure, Query, Step
from askgraph.query.sparql import to_sparql


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def graph_of(request, embedded, connected):
    if request.param == "embedded":
        return embedded.get
    return lambda name: connected(name, request.param)[0]


def shown(graph, query):
    reading, view = (
        Reading(to_sparql(query, graph.dialect), "", 1, "rank", query=query),
        graph.view(),
    )
    return present(view, reading, view.answer(query, reading.sparql, 10))


def value(graph, iri, *relations):
    query = Query((NamedNode(iri),), tuple(Follow(Step(relation)) for relation in relations))
    return shown(graph, query)[0][0]


def test_wikidatas_values(graph_of):
    graph = graph_of("wd")
    assert value(graph, WD + "Q1048", WDT + "P570").label == "15 March 44 BCE"
    assert value(graph, WD + "Q937", P + "P26", PQ + "P580").label == "January 1903"
    assert value(graph, WD + "Q42", WDT + "P2048").label == "1.96 m"
    assert value(graph, WD + "Q64", WDT + "P1082").label == "3,755,251"
    for relation in ("P569", "P570"):
        unknown = value(graph, WD + "Q13", WDT + relation)
        assert (unknown.label, unknown.is_entity, unknown.page) == ("unknown value", False, "")
    berlin = value(graph, WD + "Q183", WDT + "P36")
    assert (berlin.label, berlin.coordinates) == ("Berlin", (52.52, 13.38))
    assert berlin.page == "https://www.wikidata.org/wiki/Q64"
    picture = "https://commons.wikimedia.org/wiki/Special:FilePath/Albert%20Einstein.jpg?width=330"
    assert value(graph, WD + "Q937").picture == picture
    assert not value(graph, WD + "Q13").picture


def test_each_row_has_its_own_unit(graph_of):
    people = (NamedNode(WD + "Q42"), NamedNode(WD + "Q937"))
    rows = shown(graph_of("wd"), Query(people, columns=(Measure(Step(WDT + "P2048")),)))
    labels = {person.label: height.label for person, height in rows}
    assert labels == {"Douglas Adams": "1.96 m", "Albert Einstein": "175 cm"}


def test_dbpedias_values(graph_of):
    graph, washington = graph_of("db"), DBR + "Washington,_D.C."
    assert value(graph, washington, DBO + "areaTotal").label == "177,123,456 m²"
    assert value(graph, DBR + "Rome", DBO + "foundingDate").label == "21 April 753 BCE"
    assert value(graph, washington).coordinates == (38.9, -77.0)
    assert value(graph, DBR + "Albert_Einstein").picture.endswith("/Einstein.jpg?width=330")


@pytest.mark.parametrize(
    ("lexical", "precision", "text"),
    [
        ("0000-01-01T00:00:00Z", 9, "1 BCE"),
        ("1975-01-01T00:00:00Z", 8, "1970s"),
        ("2000-01-01T00:00:00Z", 7, "20th century"),
        ("-0500-01-01T00:00:00Z", 7, "5th century BCE"),
        ("1969-07-20T20:17:00Z", None, "20 July 1969, 20:17:00 UTC"),
        ("1796", None, "1796"),
        ("soon", None, "soon"),
    ],
)
def test_dates(lexical, precision, text):
    assert date_text(lexical, precision) == text


def test_odd_values_are_shown_as_they_are():
    assert [quantity_text(text) for text in ("NaN", "1e999999", "x")] == ["NaN", "1e999999", "x"]
    assert read_point(f"<{WD}Q405> Point(10 -20)") == ("20° S, 10° E, not on Earth", None)
    assert read_point("Point(10 200)") is None
    assert not any(map(page_of, ("javascript:alert(1)", "urn:a", "https://a.example/b")))
