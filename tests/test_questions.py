"""Each kind of question, end to end, on the sample graph."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgraph.errors import AskgraphError


def labels(result):
    return {answer.label for answer in result.answers}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Of which country is Lima the capital?", {"Peru"}),
        ("pushkin birth date", {"6 June 1799"}),
        ("In what year was Pushkin born?", {"1799"}),
        ("Where was the director of Jaws born?", {"Cincinnati"}),
        ("What is the currency of the country where Albert Einstein was born?", {"euro"}),
        ("Which countries border both France and Portugal?", {"Spain"}),
        ("How many countries border Portugal?", {"1"}),
        ("Is Canberra the capital of Australia?", {"true"}),
        ("Is Sydney the capital of Australia?", {"false"}),
        ("What is the largest country by area?", {"Russia"}),
        ("What is the second highest mountain?", {"K2"}),
        ("What are the two most populous countries?", {"China", "India"}),
        ("top 2 largest countries by area", {"Russia", "Canada"}),
        ("Which is longer, the Rhine or the Danube?", {"Danube"}),
        ("Is Canada bigger than Peru?", {"true"}),
        ("Countries with more than a billion people", {"China", "India"}),
        ("Which Kubrick films came out after 1990?", {"Eyes Wide Shut"}),
        ("What is the capital of Peru or Chile?", {"Lima", "Santiago"}),
        ("When did Barack Obama marry Michelle Obama?", {"3 October 1992"}),
        ("Who was president of the United States in 1990?", {"George H. W. Bush"}),
        ("Who was the first president of the United States?", {"George Washington"}),
        ("What is the currency of France?", {"euro"}),
        ("What was the currency of France in 1980?", {"French Franc"}),
    ],
)
def test_exact_answers(sample_pipeline, question, expected):
    result = sample_pipeline.ask(question)
    assert {
        a.value if a.value in ("true", "false") else a.label for a in result.answers
    } == expected


@pytest.mark.parametrize(
    ("question", "among", "not_among"),
    [
        ("What did Tolkien write?", "The Hobbit", "Dune"),
        ("What are all the country capitals in Africa?", "Nairobi", "Kenya"),
        (
            "Give me a list of all trumpet players that were bandleaders.",
            "Miles Davis",
            "Ennio Morricone",
        ),
        ("French painters", "Claude Monet", "Pablo Picasso"),
        ("Which actresses were in Some Like It Hot?", "Marilyn Monroe", "Tony Curtis"),
        ("Which countries border Spain but not Germany?", "Portugal", "France"),
        ("Which countries border Spain other than France?", "Portugal", "France"),
    ],
)
def test_lists(sample_pipeline, question, among, not_among):
    found = labels(sample_pipeline.ask(question))
    assert among in found
    assert not_among not in found


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("African capitals and their countries", ("Nairobi", "Kenya")),
        ("how many films per director", ("Billy Wilder", "1")),
    ],
)
def test_several_columns(sample_pipeline, question, row):
    rows = sample_pipeline.ask(question).rows
    assert row in {tuple(cell and cell.label for cell in cells) for cells in rows}


def test_who_is_gets_the_description(sample_pipeline):
    result = sample_pipeline.ask("Who is Claude Monet?")
    assert labels(result) == {result.spans[0].candidates[0].description}


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("When did Gal Gadot die?", "has no date of death for Gal Gadot"),
        ("Where was Zorblat Quennevik born?", "has nothing called “Zorblat Quennevik”"),
        ("good morning, how is it going?", "does not look like a question"),
    ],
)
def test_no_answer_says_why(sample_pipeline, question, message):
    result = sample_pipeline.ask(question)
    assert (result.status, result.answers) == ("no_answer", ())
    assert message in result.message


@pytest.mark.parametrize(
    "question",
    [
        "Which Kubrick films came out after 2050?",
        "Which films by Kubrick star Zorblat Quennevik?",
        "Who are Barack Obama's sons?",
        "What is the fortieth largest planet?",
        "What is the GDP of Peru?",
        "What is the legal dough of Peru?",
        "Which scientists were born in Paris?",
        "When were the presidents of the United States born?",
    ],
)
def test_a_constraint_that_cannot_be_met_is_not_dropped_in_silence(sample_pipeline, question):
    assert sample_pipeline.ask(question).status in ("unsure", "no_answer")


def test_an_absent_fact_is_false_and_says_so(sample_pipeline):
    result = sample_pipeline.ask("Did Gal Gadot direct Jaws?")
    assert result.answers[0].value == "false"
    assert "does not state" in result.message


def test_the_sparql_shown_gave_the_answers(sample_pipeline):
    result = sample_pipeline.ask("Which countries border Germany?")
    rows = sample_pipeline.graph.store.query(result.sparql)
    assert {row[0].value for row in rows} == {answer.value for answer in result.answers}
    assert result.labels["wd:Q183"] == "Germany"


def test_classify_takes_one_hop(sample_pipeline):
    result = sample_pipeline.ask("who discovered pluto", parser="classify")
    assert (result.reading.parser, labels(result)) == ("classify", {"Clyde Tombaugh"})
    assert all(len(reading.query.operations) == 1 for reading in result.readings)


@pytest.mark.parametrize(("question", "message"), [(" ", "empty"), ("why " * 200, "limit")])
def test_a_bad_question_gets_a_message(sample_pipeline, question, message):
    result = sample_pipeline.ask(question)
    assert result.status == "error"
    assert message in result.message


def test_an_unknown_parser_is_refused(sample_pipeline):
    with pytest.raises(AskgraphError, match="no parser"):
        sample_pipeline.ask("Who discovered Pluto?", parser="oracle")


PIECES = (
    "who is the first last most more than not or and per their how many between 1990 1e9 2.5 "
    "million top 3 0th France Peru films Kubrick female [ ] ' \" ? , Q142 Q0 http://x/% é 😀 \0 "
    "starts with the letter when before during century largest older capital in of each ² ٣"
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split(" ")), min_size=1, max_size=12).map(" ".join))
def test_any_words_get_a_result(sample_pipeline, question):
    result = sample_pipeline.ask(question)
    assert result.status != "error"
    assert bool(result.answers) == (result.status != "no_answer")
    assert result.answers or result.message


def test_threads_share_a_pipeline(sample_pipeline):
    questions = [f"What is the capital of {name}?" for name in ("Peru", "Kenya", "Japan")] * 8
    with ThreadPoolExecutor(8) as pool:
        found = [labels(result) for result in pool.map(sample_pipeline.ask, questions)]
    assert found == [{"Lima"}, {"Nairobi"}, {"Tokyo"}] * 8
