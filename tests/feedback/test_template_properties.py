"""Whatever fills a slot stays a value, and arrives in the query unchanged."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, Store

from askgraph.feedback.filling import filled
from askgraph.feedback.records import Correction
from askgraph.query.checking import check_query
from askgraph.query.dialects import DBR, WD, WIKIDATA

quick = settings(derandomize=True, deadline=None, max_examples=40)
texts = st.text(
    st.characters(codec="utf-8", min_codepoint=32) | st.sampled_from("\"'\\{}#\n"), min_size=1
)


@pytest.fixture(scope="module")
def derived(new_teacher):
    teacher = new_teacher()
    return lambda question, sparql: (
        teacher.draft(Correction("sample", question, "fixed", sparql)).template
    )


def only_value(sparql):
    (solution,) = Store().query(check_query(sparql, WIKIDATA))
    return solution[0]


@quick
@given(text=texts)
def test_text_stays_text(derived, text):
    template = derived("Echo McFly please", "SELECT ('McFly' AS ?x) {}")
    assert only_value(filled(template, [text], WIKIDATA)) == Literal(text)


@quick
@given(text=texts)
def test_text_in_a_regular_expression_matches_only_itself(derived, text):
    template = derived("Find McFly", 'SELECT ?o { ?s ?p ?o FILTER REGEX(?o, "^McFly$") }')
    store, node = Store(), NamedNode("urn:x")
    store.extend(Quad(node, node, Literal(value)) for value in (text, text + "!"))
    assert [row[0].value for row in store.query(filled(template, [text], WIKIDATA))] == [text]


@quick
@given(namespace=st.sampled_from([WD, DBR]), name=st.text("aZ09_-.,()'é/", min_size=1))
def test_any_entity_fills_a_slot(derived, namespace, name):
    template = derived("Echo Peru", "SELECT ?x { VALUES ?x {wd:Q419} }")
    assert only_value(filled(template, [namespace + name], WIKIDATA)).value == namespace + name


@quick
@given(taught=st.integers(2, 10**12), asked=st.integers(0, 10**12))
def test_numbers_go_round(derived, taught, asked):
    template = derived(f"Echo {taught:,} please", f"SELECT ({taught} AS ?x) {{}}")
    assert only_value(filled(template, [str(asked)], WIKIDATA)) == Literal(asked)


@quick
@given(
    days=st.lists(st.dates(date(1000, 1, 1)), min_size=2, max_size=2),
    form=st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d"]),
)
def test_dates_go_round(derived, days, form):
    template = derived(f"Echo {days[0]:{form}}", f'SELECT ("{days[0]}"^^xsd:date AS ?x) {{}}')
    assert only_value(filled(template, [str(days[1])], WIKIDATA)).value == str(days[1])


@quick
@given(
    words=st.lists(
        st.sampled_from(
            [
                "Peru",
                "1990",
                "1991",
                "third",
                "'s",
                "of",
                "Z",
                "-",
                "[",
                "]",
                "1990s",
                "5 km",
                "{entity}",
                "Jaws",
            ]
        ),
        max_size=9,
    )
)
def test_any_question_gives_a_template_that_gives_its_own_query_back(derived, words):
    template = derived(
        " ".join(["Which", *words]),
        'SELECT ?x { ?x ?p wd:Q419, ?t FILTER(YEAR(?t) > 1990 && ?t != "Z") } OFFSET 2',
    )
    assert filled(template, [slot.value for slot in template.slots], WIKIDATA) == template.sparql
    ends = [end for slot in template.slots for end in (slot.start, slot.end)]
    assert ends == sorted(ends)
