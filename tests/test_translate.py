"""The translation parser: its grammar, its constraints, and the shipped weights."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgraph.graphs.catalog import load_graph
from askgraph.graphs.sandbox import run_limited
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.decoding import LONGEST, Decoding
from askgraph.parsers.translate.grammar import END, query_of, tokens_of
from askgraph.parsers.translate.guide import Guide
from askgraph.pipeline import Pipeline
from askgraph.query.checking import check_query
from askgraph.query.sparql import to_sparql
from askgraph.training.generation import generate

QUESTIONS = (
    "Which films directed by Steven Spielberg after 1990 did not star Tom Hanks?",
    "What is the second largest country in Europe with more than 5 million people?",
    "Who was president of the United States in 1962?",
    "How many cities in France or Spain start with the letter M?",
    "Is the Nile longer than the Amazon?",
)


def decoding_of(pipeline, question):
    view = pipeline.graph.view()
    evidence = Evidence(pipeline.linker.link(question, view), pipeline.rank.classifier)
    return Decoding(pipeline.parsers["translate"].translator, Ground(evidence, view))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(question=st.sampled_from(QUESTIONS), seed=st.integers())
def test_any_path_through_the_constraints_is_a_query_that_runs(sample_pipeline, question, seed):
    decoding, dice = decoding_of(sample_pipeline, question), Random(seed)
    numbering, written = decoding.tokens, []
    guide = Guide.start(decoding.ground, numbering.table, numbering.pointers)
    while guide and written[-1:] != [END] and len(written) < LONGEST:
        allowed = numbering.allowed(guide).tolist()
        if not allowed:
            return
        written.append(numbering.token(dice.choice(allowed)))
        guide = guide.then(written[-1])
    if guide and written[-1] == END:
        query, graph = query_of(written), sample_pipeline.graph
        sparql = check_query(to_sparql(query, graph.dialect), graph.dialect)
        assert run_limited(graph.view(), sparql, 5).rows


def test_generated_queries_survive_the_trip_through_tokens(sample_pipeline):
    made = [g for g in generate(sample_pipeline.graph, 300, 5, noisy=False) if g.query]
    written = 0
    for generated in made:
        decoding = decoding_of(sample_pipeline, generated.question)
        if tokens := tokens_of(generated.query, decoding.tokens.pointers):
            walker, written = decoding.ground.walker, written + 1
            again = query_of(tokens)
            assert np.array_equal(walker.evaluate(again), walker.evaluate(generated.query))
            assert (again.head, again.columns) == (generated.query.head, generated.query.columns)
    assert written > 0.9 * len(made)


@pytest.mark.parametrize("tokens", [[], ["list"], ["list", END], [END], ["has", "list"]])
def test_other_sequences_are_no_query(tokens):
    assert query_of(tokens) is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who directed Jaws?", "Steven Spielberg"),
        ("Where was the director of Jaws born?", "Cincinnati"),
        ("Is Paris the capital of Spain?", "false"),
        ("What is the most populous country in South America?", "Brazil"),
    ],
)
def test_the_shipped_weights_answer(sample_pipeline, question, answer):
    result = sample_pipeline.ask(question, "translate")
    assert [value.label.lower() for value in result.answers] == [answer.lower()]
    assert result.reading.parser == "translate"


@pytest.mark.parametrize(
    "question", ["Who directed Jaws in Zorblandia?", "When did Paris die?", "tell me a joke", "?!"]
)
def test_it_is_not_sure_of_what_it_cannot_answer(sample_pipeline, question):
    assert sample_pipeline.ask(question, "translate").status in ("unsure", "no_answer")


def test_it_points_at_relations_and_entities_that_it_never_saw(home, tmp_path):
    path = tmp_path / "bees.csv"
    path.write_text(
        "subject,relation,object\n"
        + "".join(
            f"Hive {name},{relation},{name} {value}\n"
            for name in ("Aster", "Borage", "Clover")
            for relation, value in (("beekeeper", "Smith"), ("queen", "Regina"), ("meadow", "Lea"))
        )
    )
    load_graph("bees", [path])
    result = Pipeline.open("bees").ask("Who is the beekeeper of Hive Borage?", "translate")
    assert [value.label for value in result.answers] == ["Borage Smith"]


def test_a_trace_shows_what_the_constraints_forbid(sample_pipeline):
    view = sample_pipeline.graph.view()
    question = sample_pipeline.linker.link("When did Jaws die?", view)
    parser = sample_pipeline.parsers["translate"]
    on, off = (parser.trace(question, view, constrained) for constrained in (True, False))
    options = [option for step in on.steps for option in step]
    assert any(option.forbidden_by == "graph" for option in options)
    assert not any(option.forbidden_by for option in options if option.is_chosen)
    assert not any(option.forbidden_by for step in off.steps for option in step)
    assert on.tokens[-1] == END and on.tokens != off.tokens
