"""Spans and links on the sample graph."""

import pytest
from pyoxigraph import NamedNode

from askgraph.query.dialects import WD


def linked(pipeline, question):
    """The span and the label of each entity that the best reading uses."""
    return {span.text: span.candidates[0].label for span in pipeline.ask(question).spans}


@pytest.mark.parametrize(
    ("question", "span", "label"),
    [
        ("where was albert einstein born", "albert einstein", "Albert Einstein"),
        ("WHERE WAS ALBERT EINSTEIN BORN?", "ALBERT EINSTEIN", "Albert Einstein"),
        ("When was Spielberg born?", "Spielberg", "Steven Spielberg"),
        ("What is the capital of the UK?", "UK", "United Kingdom"),
        ("Where was Sinead O'Connor born?", "Sinead O'Connor", "Sinéad O'Connor"),
        ("When was Sinéad O’Connor born?", "Sinéad O’Connor", "Sinéad O'Connor"),
        ("Where was Albert Einstien born?", "Albert Einstien", "Albert Einstein"),
        ("What is the capital of Portgual?", "Portgual", "Portugal"),
        ("When did Stanly Kubrik die?", "Stanly Kubrik", "Stanley Kubrick"),
        ("What did J.R.R. Tolkien write?", "J.R.R. Tolkien", "J. R. R. Tolkien"),
        ("When was the Bank of England founded?", "Bank of England", "Bank of England"),
        ('Who directed "Some Like It Hot"?', "Some Like It Hot", "Some Like It Hot"),
        ("Who directed [Jaws]?", "Jaws", "Jaws"),
        ("What is the capital of Q142?", "Q142", "France"),
        (f"What is the capital of <{WD}Q142>?", f"{WD}Q142", "France"),
    ],
)
def test_names_as_people_type_them(sample_pipeline, question, span, label):
    spans = linked(sample_pipeline, question)
    assert [found for text, found in spans.items() if span in text] == [label]


def test_the_relation_chooses_among_namesakes(sample_pipeline):
    assert sample_pipeline.ask("Who wrote Dune?").answers[0].label == "Frank Herbert"
    assert sample_pipeline.ask("Who directed Dune?").answers[0].label == "Denis Villeneuve"


def test_a_given_entity_overrules_the_linker(sample_pipeline):
    result = sample_pipeline.ask("capital of Peru", given={(11, 15): NamedNode(WD + "Q142")})
    assert [answer.label for answer in result.answers] == ["Paris"]


def test_the_span_model_finds_a_name_that_no_graph_has(sample_pipeline):
    view = sample_pipeline.graph.view()
    question = sample_pipeline.linker.link("where was zorblat quennevik born", view)
    assert [question.span_text(*name) for name in question.names] == ["zorblat quennevik"]
