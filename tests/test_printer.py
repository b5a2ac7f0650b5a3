"""The SPARQL printer, against a real engine."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, Store

from askgraph.graphs.walk import Walker
from askgraph.query.dialects import DBO, DBPEDIA, DBR, PLAIN, RDFS
from askgraph.query.english import to_english
from askgraph.query.model import Follow, Has, NameMatches, Query, Step, Top
from askgraph.query.sparql import to_sparql
from askgraph.training.generation import generate

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
ANSWER, RELATION = NamedNode("urn:answer"), NamedNode(DBO + "relation")


def answers(store, query, dialect):
    return {row[0] for row in store.query(to_sparql(query, dialect))}


@quick
@given(st.text("abzAZ09_-.,'()&!/:+é–", min_size=1))
def test_any_resource_name_prints_as_the_same_iri(name):
    entity, store = NamedNode(DBR + name), Store()
    store.add(Quad(entity, RELATION, ANSWER))
    assert answers(store, Query((entity,), (Follow(Step(RELATION.value)),)), DBPEDIA) == {ANSWER}


@quick
@given(st.text() | st.sampled_from(['"} DROP ALL #', "\\u0022", "a\nb", "'''"]))
def test_any_text_stays_text(text):
    store, step = Store(), Step(RELATION.value)
    store.add(Quad(ANSWER, RELATION, Literal(text)))
    store.add(Quad(ANSWER, NamedNode(RDFS + "label"), Literal(text.lower())))
    store.add(Quad(NamedNode("urn:other"), RELATION, Literal(text + "x")))
    operations = (Follow(step.flipped()), Has((step,), (Literal(text),)), NameMatches(text))
    assert answers(store, Query((Literal(text),), operations), PLAIN) == {ANSWER}


@pytest.fixture(scope="module")
def queries(sample_graph):
    description = sample_graph.dialect.descriptions[0]
    made = (generated.query for generated in generate(sample_graph, 500, seed=7))
    return [q for q in made if q and not any(description in s.relation for s in q.steps())]


def test_the_sparql_gives_what_the_search_saw(sample_graph, queries):
    view = sample_graph.view()
    # A tie under LIMIT may fall either way.
    untied = [q for q in queries if not any(isinstance(op, Top) for op in q.operations)]
    assert len(untied) > 300
    for query in untied:
        things = view.terms(Walker(view).evaluate(query))
        sparql = to_sparql(query, sample_graph.dialect)
        found = {row[0] for row in view.run(sparql, 100_000).rows}
        if query.head == "list":
            assert len(found) == len(things), sparql
            assert {t for t in things if isinstance(t, NamedNode)} <= found, sparql
        else:
            expected = len(things) if query.head == "count" else bool(things)
            assert found == {Literal(expected)}, sparql


def test_orderings_give_as_many_answers_as_the_search_saw(sample_graph, queries):
    view = sample_graph.view()
    ordered = [q for q in queries if isinstance(q.operations[-1], Top) and q.head == "list"]
    assert len(ordered) > 15
    for query in ordered:
        table = view.run(to_sparql(query, sample_graph.dialect), 1000)
        assert len(table.rows) == len(Walker(view).evaluate(query))


def test_the_english_names_every_entity(sample_graph, queries):
    for query in queries:
        text = to_english(query, lambda term: f"<{term.value}>", lambda _: "relation")
        assert all(f"<{term.value}>" in text for term in query.terms()), text
