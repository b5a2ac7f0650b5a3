"""What is shown beside an answer must be true of the graph."""

import csv
import io
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from pyoxigraph import NamedNode

from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.parsers.base import Reading
from askgraph.parsers.readings import reading_of
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WD, WDT
from askgraph.query.model import Follow, Has, Query, Step
from askgraph.result import Result, Value
from askgraph.showing.series import context_of
from askgraph.showing.suggestions import next_questions
from askgraph.showing.trail import MOST_ENDS, trail_of
from askgraph.training.generation import generate
from demo.cells import answer_markup, as_csv
from demo.drawing.edges import dot_of, in_words
from demo.drawing.places import map_of
from demo.examples import example_questions
from demo.panels.steps import editor_address


def facts(pipeline, question):
    return set(in_words(trail_of(pipeline.graph, pipeline.ask(question))).split("; "))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "Where was the director of Jaws born?",
            {"Jaws, director, Steven Spielberg", "Steven Spielberg, place of birth, Cincinnati"},
        ),
        ("When was Albert Einstein born?", {"Albert Einstein, date of birth, 14 March 1879"}),
    ],
)
def test_the_trail_leads_from_the_entity_to_the_answer(sample_pipeline, question, expected):
    assert facts(sample_pipeline, question) == expected


def test_a_no_shows_what_the_graph_states_and_marks_no_answer(sample_pipeline):
    trail = trail_of(
        sample_pipeline.graph, sample_pipeline.ask("Is Sydney the capital of Australia?")
    )
    assert {stop.label: stop.role for stop in trail.stops.values()} == {
        "Australia": "named",
        "Canberra": "between",
    }


def test_every_kind_of_query_gets_a_small_trail_of_real_edges(sample_pipeline, sample_graph):
    view, drawn = sample_graph.view(), 0
    for example in generate(sample_graph, 250, seed=1, noisy=False):
        if example.query is None:
            continue
        result = sample_pipeline.show(example.question, reading_of(example.query, view, 1, "rank"))
        context_of(sample_graph, result)
        if trail := trail_of(sample_graph, result):
            drawn += 1
            answers = {stop.label for stop in trail.stops.values() if stop.role == "answer"}
            assert len(answers) <= MOST_ENDS
            if example.query.head == "list":
                assert answers <= {answer.label for answer in result.answers}
            for near, label, far, inverse, _ in trail.edges:
                steps = [view.edges.step(s) for s, to in view.edges.fans(near).items() if far in to]
                named = {(sample_graph.relation(s.relation).label, s.inverse) for s in steps}
                assert label == "is a" or (label, inverse) in named, example.question
    assert drawn > 150


def test_an_endpoints_trail_claims_nothing_about_what_lies_between():
    film, actor = NamedNode(WD + "Q1"), NamedNode(WD + "Q2")
    hops = Follow(Step(WDT + "P57")), Has((Step(WDT + "P26"),), (actor,)), Follow(Step(WDT + "P19"))
    result = Result(
        "?",
        "wikidata",
        "answered",
        columns=("answer",),
        rows=((Value("urn:c", "Cincinnati", is_entity=True),),),
        reading=Reading("", "", 1, "rank", query=Query((film,), hops)),
        labels={"wd:Q1": "Jaws", "wd:Q2": "Kate"},
    )
    graph = open_graph("wikidata")
    graph.relations = {}  # As if fetched. The tests' endpoint refuses every request.
    assert in_words(trail_of(graph, result)) == "Jaws, p57, ?; ?, p26, Kate; ?, p19, Cincinnati"


def test_a_guess_is_never_drawn_or_written_as_a_fact(sample_pipeline):
    result = sample_pipeline.guess("Where did Charles Dickens die?")
    assert result.inferred
    trail = trail_of(sample_pipeline.graph, result)
    assert "answer" not in {stop.role for stop in trail.stops.values()}
    assert [edge.label for edge in trail.edges if edge.is_supposed] == ["place of death"]
    assert "a guess" in dot_of(trail)
    assert map_of(context_of(sample_pipeline.graph, result)) is None
    assert "Perhaps" in answer_markup(result) or "inferred" in answer_markup(result)


def series(pipeline, question):
    return context_of(pipeline.graph, pipeline.ask(question)).series[0]


def test_a_superlative_is_shown_among_its_rivals(sample_pipeline):
    first, second, *rest = series(sample_pipeline, "What is the second highest mountain?").points
    assert (first.name, first.text, first.is_answer) == ("Mount Everest", "8849 m", False)
    assert (second.name, second.is_answer) == ("K2", True)
    assert rest and not any(point.is_answer for point in rest)


def test_dates_are_named_after_whoever_has_them(sample_pipeline):
    found = series(sample_pipeline, "When were the members of the Beatles born?")
    assert found.is_dates
    assert (found.points[0].name, found.points[0].text) == ("Ringo Starr", "7 July 1940")


def test_amounts_in_different_units_get_no_bars(sample_graph):
    def heights(*labels):
        rows = tuple((Value(label.split()[0], label),) for label in labels)
        result = Result("?", "sample", "answered", columns=("height",), rows=rows)
        return context_of(sample_graph, result).series

    assert heights("2 m", "3 m")
    assert not heights("2 m", "180 cm")


def test_a_count_maps_what_it_counted(sample_pipeline):
    result = sample_pipeline.ask("How many countries border Germany?")
    chart = map_of(context_of(sample_pipeline.graph, result))
    assert len(chart.figure.to_dict()["data"][1]["lat"]) == int(result.answers[0].value)
    assert "capital" in chart.caption


def test_next_questions_are_new_and_get_sure_answers(sample_pipeline):
    result = sample_pipeline.ask("Who wrote Emma?")
    questions = next_questions(sample_pipeline, result)
    assert len(questions) == 3
    assert "Jane Austen" in questions[0]
    for following in map(sample_pipeline.ask, questions):
        assert following.status == "answered"
        assert following.answers != result.answers


def test_a_users_graph_gets_examples_that_work(home, tmp_path):
    rows = ["Heat|directed_by|Michael Mann", "Alien|directed_by|Ridley Scott", "Heat|budget|60"]
    (tmp_path / "films.txt").write_text("\n".join(rows))
    load_graph("films", [tmp_path / "films.txt"])
    pipeline = Pipeline.open("films")
    questions = example_questions(pipeline)
    assert len(questions) >= 2
    assert {pipeline.ask(question).status for question in questions} == {"answered"}


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers():
    rows = ((Value("urn:a", '=HYPERLINK("x")', is_entity=True), Value("-5", "-5 m")),)
    text = as_csv(Result("?", "g", "answered", columns=("a", "b"), rows=rows), ("a", "@b"))
    assert list(csv.reader(io.StringIO(text))) == [
        ["a", "a value", "'@b", "'@b value"],
        ['\'=HYPERLINK("x")', "urn:a", "'-5 m", "-5"],
    ]


def test_an_editors_address_holds_the_whole_query(sample_graph):
    query = 'SELECT ?x { ?x <a:p#q> "a&b=c+d%" }'
    wikidata, dbpedia = (editor_address(open_graph(n), query) for n in ("wikidata", "dbpedia"))
    assert unquote(urlsplit(wikidata).fragment) == query
    assert parse_qs(urlsplit(dbpedia).query)["qtxt"] == [query]
    assert editor_address(sample_graph, query) == ""
