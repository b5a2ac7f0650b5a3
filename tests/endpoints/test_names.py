import pytest

from askgraph.graphs.base import NameKind
from askgraph.query.dialects import DBR, WD, WDT
from benchmarks.stand_in import SPARQL, Response

from .faults import PAGE, as_json


def best(found):
    return {text: matches[0].term.value for text, matches in found.items() if matches}


def test_one_request_finds_labels_aliases_and_demonyms_in_any_case(connected, engine):
    graph, service = connected("wd", engine)
    view = graph.view()
    found = view.look_up(["douglas adams", "EINSTEIN", "french", "Mileva Marić", "capital", "zzz"])
    assert best(found) == {
        "douglas adams": WD + "Q42",
        "EINSTEIN": WD + "Q937",
        "french": WD + "Q142",
        "Mileva Marić": WD + "Q12",
    }
    adams = found["douglas adams"][0]
    assert view.captions([adams.term])[adams.term] == ("Douglas Adams", "English writer")
    assert (adams.popularity, found["french"][0].kind) == (120, NameKind.DEMONYM)
    assert len(service.requests) == 1


def test_hundreds_of_namesakes_hide_neither_the_best_known_nor_a_rare_name(connected, engine):
    found = connected("wd", engine)[0].view().look_up(["paris", "nemo rarus"])
    assert best(found) == {"paris": WD + "Q90", "nemo rarus": WD + "Q15"}


def test_text_stays_text(connected, engine):
    graph, _ = connected("db", engine, search=True)
    texts = [
        '"} DROP ALL #',
        "a\\",
        "\\u0022 }",
        "x> <y",
        "it's' OR 'b",
        "\ud800",
        "\0",
        "a\nb",
        "*",
    ]
    view = graph.view()
    assert not any(view.look_up(texts).values())
    assert not any(view.search(texts).values())
    assert not view.gaps


def test_redirects_disambiguation_pages_and_titles_lead_to_articles(connected, engine):
    found = connected("db", engine)[0].view().look_up(["einstein", "Mercury", "heat"])
    assert {text: [m.term.value for m in matches] for text, matches in found.items()} == {
        "einstein": [DBR + "Albert_Einstein"],
        "Mercury": [DBR + "Mercury_(planet)"],
        "heat": [DBR + "Heat_(film)"],
    }


def test_a_plain_graph_is_found_by_label_or_by_iri(connected, engine):
    found = connected("own", engine)[0].view().look_up(["the silent orchard", "tarnwick", "oak"])
    assert best(found) == {
        "the silent orchard": "http://library.example/book1",
        "tarnwick": "http://library.example/Tarnwick",
    }


def test_a_slip_is_corrected_without_any_search_service(connected):
    graph, service = connected("wd")
    found = graph.view().search(["albert einstien", "amelie"])
    assert best(found) == {"albert einstien": WD + "Q937", "amelie": WD + "Q14"}
    assert [request.path for request in service.requests] == [SPARQL]


@pytest.mark.parametrize(
    ("name", "engine", "search", "text", "iri"),
    [
        ("wd", "oxigraph", True, "tarantino", WD + "Q3772"),
        ("db", "oxigraph", True, "mann", DBR + "Michael_Mann"),
        ("db", "virtuoso", False, "mann", DBR + "Michael_Mann"),
    ],
)
def test_a_surname_is_searched_for(connected, name, engine, search, text, iri):
    assert best(connected(name, engine, search)[0].view().search([text])) == {text: iri}


@pytest.mark.parametrize(
    "response", [Response(502, PAGE), Response(200, PAGE), as_json(200, error={"code": "maxlag"})]
)
def test_sparql_alone_still_finds_names_when_search_fails(connected, response):
    graph, service = connected("wd", search=True)
    service.fault = lambda request: None if request.path == SPARQL else response
    view = graph.view()
    assert best(view.search(["albert einstien"])) == {"albert einstien": WD + "Q937"}
    assert "search for names failed" in view.gaps[0]


def test_relations_are_named_kept_on_disk_and_free_of_identifiers(public, connected, engine):
    relations = connected("wd", engine)[0].relations
    expected = ("place of birth", ("born in", "née in"), "where someone was born")
    assert relations[WDT + "P19"] == expected
    assert WDT + "P214" not in relations
    graph, service = public("wd")
    assert graph.relations[WDT + "P19"] == expected and WDT + "P214" not in graph.relations
    del graph.relations
    service.requests.clear()
    assert graph.relations and not service.requests
