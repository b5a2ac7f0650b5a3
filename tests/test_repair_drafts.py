"""Repairs on the sample graph. No model can know what a "zorblat" is."""

import pytest

from askgraph.errors import AskgraphError
from askgraph.feedback.records import Mark
from askgraph.repair.drafts import Draft

PERU = "http://www.wikidata.org/entity/Q419"


@pytest.fixture
def start(sample_pipeline):
    return lambda question: Draft(sample_pipeline, sample_pipeline.ask(question))


def labels(result):
    return [answer.label for answer in result.answers]


@pytest.mark.parametrize(
    "text",
    ["Peru", "peru ", "Q419", "wd:Q419", PERU, f"<{PERU}>", "https://www.wikidata.org/wiki/Q419"],
)
def test_an_entity_is_found_by_name_id_or_iri(start, text):
    assert start("zorblat").entities(text)[0].value == PERU


def test_a_search_forgives_a_misspelling(start):
    assert "Albert Einstein" in [value.label for value in start("zorblat").entities("Einstien")]


@pytest.mark.parametrize("text", ["Q999999999", "urn:none", "http://a b", "<", '"', "*"])
def test_what_names_nothing_finds_nothing(start, text):
    assert start("zorblat").entities(text) == []


def test_a_missed_span_is_marked_and_taught_as_a_name(start):
    draft = start("What is the capital of wibbo?")
    assert (23, 28) in draft.spans
    marked = draft.with_entity((23, 28), PERU)
    assert labels(marked.result) == ["Lima"]
    assert marked.previous is draft
    assert [name.text for name in marked.preview.template.names] == ["wibbo"]
    assert marked.correction("tester").marks == (Mark(23, 28, PERU),)


def test_a_new_mark_replaces_one_that_it_overlaps(start):
    draft = start("What is the capital of old wibbo?").with_entity((27, 32), PERU)
    assert draft.with_entity((23, 32), PERU).marks == (Mark(23, 32, PERU),)


@pytest.mark.parametrize(
    ("question", "answer", "relation"),
    [
        ("What is the zorblat of Albert Einstein?", "Ulm", "P19"),
        ("What is the zorblat of Albert Einstein?", "1879", "P569"),
        ("What is the zorblat of Albert Einstein?", "18 April 1955", "P570"),
        ("What is the zorblat of Jaws?", "Cincinnati", "P19"),
        ("What is the zorblat of gold?", "79", "P1086"),
        ("What is the zorblat of gold?", "Au", "P246"),
    ],
)
def test_an_answer_leads_to_the_query_that_gives_it(start, question, answer, relation):
    draft = start(question)
    queries = [draft.result.sparql, *(reading.sparql for reading in draft.yielding(answer))]
    assert any(f"wdt:{relation} " in sparql for sparql in queries)


def test_an_answer_that_nothing_gives_leads_nowhere(start):
    assert start("What is the zorblat of gold?").yielding("wibbo") == []


def test_the_likeliest_edits_come_first(start):
    draft = start("Which currency does Peru use?")
    wrong = draft.with_sparql("SELECT ?x { wd:Q419 wdt:P36 ?x }")
    assert "currency" in wrong.edits("relation")[0].text


def test_a_refused_query_leaves_the_draft_as_it_was(start):
    draft = start("What is the capital of Peru?")
    with pytest.raises(AskgraphError, match="Line 1"):
        draft.with_sparql("SELECT ?x {")
    assert labels(draft.result) == ["Lima"]
