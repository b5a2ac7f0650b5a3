"""Each benchmark's layout, in each container."""

import gzip
import json
import tracemalloc

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Topic
from askgraph.evaluation.predictions import score_predictions
from askgraph.evaluation.questions import read_examples, stream_examples
from askgraph.query.dialects import FREEBASE

from .conftest import write_lines

ASKED, PERU = "what is spoken in peru?", Topic("Peru", FREEBASE + "m.016wzw")
SPARQL = "SELECT ?x { ns:m.016wzw ns:location.country.languages_spoken ?x }"
quick = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def parse(**answer):
    return {"TopicEntityName": "Peru", "TopicEntityMid": "m.016wzw", "Answers": [answer]}


LAYOUTS = {
    "WebQSP": (
        {
            "RawQuestion": ASKED,
            "Parses": [
                parse(AnswerArgument="m.01", EntityName="Quechua"),
                parse(AnswerArgument="Aymara", EntityName=None),
            ],
        },
        (PERU,),
    ),
    "ComplexWebQuestions": (
        {
            "question": ASKED,
            "compositionality_type": "composition",
            "sparql": SPARQL,
            "answers": [
                {"answer": "Quechua", "aliases": ["Runasimi"], "answer_id": "m.01"},
                {"answer": None, "aliases": [], "answer_id": "Aymara"},
            ],
        },
        (Topic("m.016wzw", PERU.iri),),
    ),
    "WebQuestions": (
        {
            "url": "http://www.freebase.com/view/en/peru",
            "utterance": ASKED,
            "targetValue": '(list (description "Quechua") (description Aymara))',
        },
        (Topic("peru"),),
    ),
    "WebQuestions by Baudis": ({"qText": ASKED, "answers": ["Quechua", "Aymara"]}, ()),
    "with topic_entity": (
        {"question": ASKED, "answers": ["Quechua", "Aymara"], "topic_entity": {"m.016wzw": "Peru"}},
        (PERU,),
    ),
    "GrailQA": (
        {
            "question": ASKED,
            "answer": [
                {"answer_argument": "m.01", "entity_name": "Quechua"},
                {"answer_argument": "Aymara"},
            ],
            "graph_query": {
                "nodes": [
                    {"node_type": "class", "id": "language", "friendly_name": "Language"},
                    {"node_type": "entity", "id": "m.016wzw", "friendly_name": "Peru"},
                ]
            },
        },
        (PERU,),
    ),
}


@pytest.mark.parametrize(("record", "topics"), LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("list.json", json.dumps),
        ("wrapped.JSON", lambda records: json.dumps({"Version": "1", "Questions": records})),
        ("lines.jsonl", lambda records: "\r\n\r\n".join(map(json.dumps, records))),
        ("lines.json", lambda records: "\n".join(map(json.dumps, records))),
    ],
)
def test_each_layout(tmp_path, record, topics, name, spell):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(spell([record, record]).encode("utf-8-sig")))
    found = [(e.question, e.answers, e.topics) for e in read_examples(path)]
    assert found == [(ASKED, {"Quechua", "Aymara"}, topics)] * 2


names = st.text(min_size=1, max_size=6).map(str.strip).filter(bool)
records = st.fixed_dictionaries(
    {
        "id": names,
        "question": names,
        "answer": st.lists(names, min_size=1, max_size=3),
        "q_entity": st.lists(names, min_size=1, max_size=2, unique=True),
        "graph": st.lists(st.lists(names, min_size=3, max_size=3), min_size=1, max_size=4),
    }
)


@quick
@given(st.lists(records, min_size=1, max_size=10))
def test_records_survive_parquet_and_json_lines(tmp_path, rows):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "r.parquet")
    for path in (tmp_path / "r.parquet", write_lines(tmp_path / "r.jsonl", rows)):
        for row, example in zip(rows, read_examples(path), strict=True):
            assert (example.id, example.question) == (row["id"], row["question"])
            assert example.answers == set(row["answer"])
            assert [topic.name for topic in example.topics] == row["q_entity"]
            assert set(example.subgraph) == set(map(tuple, row["graph"]))


keys = st.sampled_from(
    [
        "question",
        "id",
        "answer",
        "answers",
        "q_entity",
        "graph",
        "Parses",
        "Answers",
        "targetValue",
        "utterance",
        "topic_entity",
        "graph_query",
        "nodes",
        "sparql",
        "url",
        "prediction",
        "ground_truth",
    ]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=6,
)


@settings(quick, max_examples=200)
@given(st.dictionaries(keys, values, max_size=3))
def test_any_record_is_read_or_refused_with_its_line(tmp_path, fields):
    sound = {"question": "Who?", "prediction": [], "ground_truth": []}
    path = write_lines(tmp_path / "r.jsonl", [sound | fields])
    for read in (read_examples, lambda path: score_predictions(path).marks):
        try:
            assert len(read(path)) == 1
        except AskgraphError as error:
            assert "line 1" in str(error)


@quick
@given(st.binary(max_size=30), st.sampled_from(["json", "jsonl", "parquet", "json.gz"]))
def test_any_other_bytes_are_refused(tmp_path, content, suffix):
    (path := tmp_path / f"r.{suffix}").write_bytes(content)
    with pytest.raises(AskgraphError):
        read_examples(path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"question": "Who?"}\n{"question": "Wh', "line 2: invalid JSON"),
        ('{"question": "Who?", "graph": [["a", "b"]]}', 'line 1 has a "graph" that is not'),
        ('{"question": "Who?", "answers": [{"title": "Ann"}]}', "line 1 has no name in one"),
        ('{"text": "Who?"}', 'line 1 has no "question"'),
    ],
)
def test_a_bad_record_is_named(tmp_path, text, complaint):
    (path := tmp_path / "r.jsonl").write_text(text)
    with pytest.raises(AskgraphError, match=complaint):
        read_examples(path)


@pytest.mark.parametrize("name", ["big.json", "big.jsonl"])
def test_a_file_is_never_held_whole(tmp_path, name):
    lines = [json.dumps({"question": "Who?", "padding": "x" * 20_000})] * 1000
    (path := tmp_path / name).write_text(
        "\n".join(lines) if name.endswith("l") else f"[{','.join(lines)}]"
    )
    tracemalloc.start()
    count = sum(1 for _ in stream_examples(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000 and peak < path.stat().st_size / 10
