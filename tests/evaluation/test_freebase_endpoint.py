"""A benchmark's own file, asked of an endpoint that spells things as Freebase does."""

import json

from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.graphs.embedded import STORE_FOLDER
from askgraph.graphs.remote.connecting import connect
from benchmarks.servers import oxigraph

from .conftest import report

TURTLE = """
@prefix : <http://rdf.freebase.com/ns/> .
:m.01 :type.object.name "Ada Quill"@en ; :people.person.place_of_birth :m.03 ;
  :people.person.profession :m.05 ; :people.person.spouse_s :m.0a .
:m.02 :type.object.name "Ada Quill"@en ; :people.person.place_of_birth :m.04 ;
  :people.person.profession :m.05 .
:m.0a :people.marriage.spouse :m.06 .
:m.03 :type.object.name "Oslo"@en .
:m.04 :type.object.name "Bergen"@en .
:m.05 :type.object.name "Actor"@en .
:m.06 :type.object.name "Bo Lind"@en .
"""
QUESTIONS = [
    ("where was ada quill born?", "m.01", "Oslo"),
    ("where was ada quill born?", "m.02", "Bergen"),
    ("what is the profession of quill?", "m.02", "Actor"),
    ("who is the spouse of ada quill?", "m.01", "Bo Lind"),
]


def test_the_topics_id_tells_namesakes_apart(tmp_path):
    (tmp_path / "freebase.ttl").write_text(TURTLE)
    load_graph("freebase-file", [tmp_path / "freebase.ttl"])
    records = [
        {"question": question, "topic_entity": {mid: "Ada Quill"}, "answers": [answer]}
        for question, mid, answer in QUESTIONS
    ]
    (path := tmp_path / "questions.json").write_text(json.dumps(records))
    with oxigraph(open_graph("freebase-file").data / STORE_FOLDER) as url:
        connect("freebase-served", url)
        for graph in ("freebase-file", "freebase-served"):
            assert report("eval", path, "--graph", graph, "--misses")["misses"] == []
