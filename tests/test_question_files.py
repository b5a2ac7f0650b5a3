import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example, read_examples


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")

    def read(name, text):
        data = text.encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return read_examples(folder / name)

    return read


def qald(*records):
    question = [{"language": "de", "string": "Wer?"}, {"language": "en", "string": "Who?"}]
    return json.dumps({"questions": [{"question": question, **record} for record in records]})


def results(variables, *rows):
    bindings = [{name: {"value": value} for name, value in row.items()} for row in rows]
    return {"answers": [{"head": {"vars": variables}, "results": {"bindings": bindings}}]}


def test_qald(read):
    text = qald(
        {"id": 7, "kind": "two", "query": {"sparql": "SELECT"}}
        | results(["x", "y"], {"y": "b", "x": "a"}, {"y": "c"}),
        {"answers": [{"head": {}, "results": {}, "boolean": False}]},
        results(["x"]),
        {"query": {}},
    )
    assert read("q.json.gz", "\ufeff" + text) == [
        Example("Who?", "SELECT", frozenset("a"), "7", "two"),
        Example("Who?", None, frozenset({"false"}), "2"),
        Example("Who?", None, frozenset(), "3"),
        Example("Who?", None, None, "4"),
    ]


def test_metaqa(read):
    text = 'who is in [I, Robot]\tWill Smith|Alan Tudyk\n\n"Heat" was made when\t1995\n'
    assert [(e.question, e.answers, e.by_name) for e in read("1hop.txt.gz", text)] == [
        ("who is in [I, Robot]", {"Will Smith", "Alan Tudyk"}, True),
        ('"Heat" was made when', {"1995"}, True),
    ]


def test_a_spreadsheet(read):
    text = (
        "My questions;;\r\n;;\r\nAnswer;Question;SPARQL\r\n"
        "TRUE;Is Oslo a city?;\r\nYes;Who made Fragile?;\r\n(none);Who rules Mars?;\r\n"
        ';Who?;"SELECT ?x {\r\n?x ?p 1 ; ?q 2 }"\r\n'
    )
    assert [(e.answers, e.sparql) for e in read("q.csv", text)] == [
        ({"true"}, None),
        ({"Yes"}, None),
        (frozenset(), None),
        (None, "SELECT ?x {\n?x ?p 1 ; ?q 2 }"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("q.json", '{\n"questions": [,]}', "line 2: invalid JSON"),
        ("q.json", '{"data": []}', 'no "questions" list'),
        ("q.json", '{"questions": []}', "holds no questions"),
        (
            "q.json",
            qald({}, {"question": {"en": "Who?"}}),
            "question 2 has a field of the wrong type",
        ),
        ("q.json", qald({"question": []}), 'question 1 has no text with "language": "en"'),
        ("q.csv", "question,result\nWho?,Ann", 'line 1: .*needs an "answers"'),
        ("q.csv", "question,answers\nWho, then?,Ann", "line 2: .*double quotes"),
        ("q.csv", "question,answers\n,Ann", "line 2: the question is empty"),
        ("q.txt", "Who?\nWhen?", "expected a header"),
        ("q.txt", "who is [A]\tB\nwho is [C]\n", "line 2: expected a question, a tab"),
        ("q.txt", "B\twho is [A]\n", "line 1: expected a question, a tab"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, name, text, complaint):
    with pytest.raises(AskgraphError, match=complaint):
        read(name, text)


phrases = st.from_regex(r"""[X"é][a-z ,;"'?\t]{0,12}[x"?]""", fullmatch=True)


@given(
    st.lists(st.tuples(phrases, st.frozensets(phrases, min_size=1)), min_size=1),
    st.sampled_from("\t|,;"),
)
def test_any_questions_survive_any_separator(read, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [("question", "answers"), *((question, "|".join(answers)) for question, answers in rows)]
    )
    assert [(e.question, e.answers) for e in read("q.csv", text.getvalue())] == rows


keys = st.sampled_from(["language", "string", "sparql", "boolean", "head", "results", "bindings"])
json_values = st.recursive(
    st.none() | st.booleans() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
)


@given(st.dictionaries(st.sampled_from(["question", "query", "answers", "id"]), json_values))
def test_any_record_is_read_or_refused_with_a_message(read, record):
    try:
        assert len(read("q.json", qald(record))) == 1
    except AskgraphError as error:
        assert "question 1" in str(error)
