import re

import numpy as np
import pytest
from pyoxigraph import NamedNode

from askgraph.graphs.walk import Walker
from askgraph.query.dialects import DBO, DBP, DBR, PQ, RDF, WD, WDT, P
from askgraph.query.model import (
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Query,
    Step,
    Top,
)
from askgraph.query.sparql import to_sparql

from .graphs import HUB

FRANCE, PAINTER, CITY, EINSTEIN, HUMAN = (
    NamedNode(WD + name) for name in ("Q142", "Q1028181", "Q515", "Q937", "Q5")
)
CITIZENS = Query((FRANCE,), (Follow(Step(WDT + "P27", inverse=True)),))
PAINTERS = Query((PAINTER,), (Follow(Step(WDT + "P106", inverse=True)),))
MARRIAGES = Query((EINSTEIN,), (Follow(Step(P + "P26")),))
PEOPLE = Query((HUMAN,), (Instances(),))
CITIES = Query((NamedNode(DBO + "City"),), (Follow(Step(RDF + "type", inverse=True)),))
HEIGHT, FOUNDED = Step(WDT + "P2048"), Step(DBO + "foundingDate")


def explored(graph, entities, first_steps=(), likely=()):
    view = graph.view()
    view.fetch([np.array([view.node(entity)], np.int32) for entity in entities], likely)
    view.fetch([Walker(view).evaluate(query) for query in first_steps])
    assert not view.gaps
    return view


def walked(view, query):
    return {term.value for term in view.terms(Walker(view).evaluate(query))}


def test_a_hub_is_sampled_but_its_likely_steps_and_intersections_are_seen(connected, engine):
    graph, service = connected("wd", engine)
    origin = Step(WDT + "P495", inverse=True)
    view = explored(graph, [FRANCE, PAINTER], [CITIZENS, PAINTERS], [(FRANCE, origin)])
    assert len(service.requests) == 2
    assert len(walked(view, CITIZENS)) < HUB / 10
    assert walked(view, Query((FRANCE,), (Follow(origin),))) == {WD + "Q14"}
    assert walked(view, PAINTERS.then(Has((Step(WDT + "P27"),), (FRANCE,)))) == {WD + "Q11"}


def test_types_are_climbed_and_statements_opened(connected, engine):
    capital = Query((FRANCE,), (Follow(Step(WDT + "P36")),))
    view = explored(connected("wd", engine)[0], [FRANCE, CITY, EINSTEIN], [capital, MARRIAGES])
    assert walked(view, capital.then(IsA(CITY))) == {WD + "Q90"}
    assert walked(view, MARRIAGES.then(Follow(Step(PQ + "P580")))) == {"1903-01-01T00:00:00Z"}


def test_page_links_are_not_relations(connected, engine):
    view = explored(connected("db", engine)[0], [NamedNode(DBR + "Ulm")])
    assert view.edges.relations and not any("wikiPage" in iri for iri in view.edges.relations)


def test_queries_to_wikidata_keep_to_what_both_of_its_engines_take(public):
    graph, service = public("wd")
    view = explored(graph, [FRANCE, CITY, EINSTEIN], [CITIZENS, MARRIAGES])
    view.look_up(["paris"])
    view.search(["tarantino"])
    queries = [r.parameters["query"] for r in service.requests if "query" in r.parameters]
    assert len(queries) >= 5
    for query in queries:
        prefixes = re.findall(r"PREFIX (\w+):", query)
        assert len(prefixes) == len(set(prefixes))
        assert not re.search(r"SERVICE|hint:|bd:|bif:|CONTAINS|REGEX|LANG\([^)]*\) IN", query)


@pytest.mark.parametrize(
    ("name", "query", "expected"),
    [
        ("wd", PEOPLE.then(Top(Measure(HEIGHT), descending=True)), {WD + "Q42"}),
        ("wd", PEOPLE.then(Compare(HEIGHT, ">", 180, unit="cm")), {WD + "Q42"}),
        ("wd", PEOPLE.then(Compare(HEIGHT, "<", 6, unit="feet")), {WD + "Q937"}),
        ("wd", PEOPLE.then(Compare(HEIGHT, ">", EINSTEIN)), {WD + "Q42"}),
        ("wd", PEOPLE.then(Compare(Step(WDT + "P569"), "=", 1879, True)), {WD + "Q937"}),
        ("wd", PEOPLE.then(NameMatches("doug", at_start=True)), {WD + "Q42"}),
        ("wd", MARRIAGES.then(During(1900, 1902)), set()),
        ("wd", MARRIAGES.then(During(1910, 1910)), {"http://www.wikidata.org/value/marriage"}),
        ("wd", Query(CITIZENS.start, CITIZENS.operations, "count"), {str(HUB + 1)}),
        ("db", CITIES.then(Compare(FOUNDED, "<", 1500, True)), {DBR + "Rome", DBR + "Ulm"}),
        ("db", CITIES.then(Top(Measure(FOUNDED), False, by_date=True)), {DBR + "Rome"}),
        ("db", CITIES.then(Compare(Step(DBP + "rank"), ">", 2)), {DBR + "Rome"}),
    ],
)
def test_printed_queries_agree_on_every_engine(connected, engine, name, query, expected):
    graph, _ = connected(name, engine)
    sparql, view = to_sparql(query, graph.dialect), graph.view()
    for table in (view.run(sparql, 10), view.answer(query, sparql, 10)):
        assert {row[0].value for row in table.rows} == expected


def test_a_long_list_is_cut_and_says_so(connected, engine):
    graph, _ = connected("wd", engine)
    table = graph.view().answer(CITIZENS, to_sparql(CITIZENS, graph.dialect), 100)
    assert len(table.rows) == 100 and not table.complete
