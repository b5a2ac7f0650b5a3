import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from askgraph.graphs.base import Relation
from askgraph.graphs.walk import Walker
from askgraph.query.sparql import to_sparql
from askgraph.training.generation import generate
from askgraph.training.generation.generator import KINDS
from askgraph.training.generation.grammar import agreeing, denied, inverted, plural
from askgraph.training.generation.labels import label_phrases
from askgraph.training.generation.noise import typed
from askgraph.training.generation.text import Dice, marked, unmarked

COUNT = 3000


@pytest.fixture(scope="module")
def questions(sample_graph):
    return generate(sample_graph, COUNT, seed=1)


def test_gives_that_many_different_questions_of_every_kind(questions):
    assert len({each.question.lower() for each in questions}) == COUNT
    assert {each.kind for each in questions} == set(KINDS)


def test_only_the_seed_decides_the_questions(sample_graph, questions):
    script = (
        "from askgraph.graphs.catalog import open_graph\n"
        "from askgraph.training.generation import generate\n"
        "print(ascii(generate(open_graph('sample'), 300, 1)))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == ascii(questions[:300])
    assert generate(sample_graph, 20, seed=2) != questions[:20]


def test_queries_have_results_unless_the_fact_is_absent(sample_graph, questions):
    walker = Walker(sample_graph.view())
    for each in questions:
        assert (each.query is None) == (each.kind in ("chat", "unknown")), each
        if each.query and each.query.head != "ask" and each.kind != "description":
            results = len(walker.evaluate(each.query))
            assert results == 0 if each.kind == "absent" else 1 <= results <= 500, each


def test_the_store_answers_every_kind_of_query(sample_graph, questions):
    view = sample_graph.view()
    for each in {each.kind: each for each in questions if each.query}.values():
        rows = view.run(to_sparql(each.query, sample_graph.dialect), 10).rows
        assert bool(rows) == (each.kind != "absent"), each


def test_about_half_of_the_yes_no_questions_are_false(sample_graph, questions):
    walker = Walker(sample_graph.view())
    asked = [each.query for each in questions if each.query and each.query.head == "ask"]
    truths = Counter(len(walker.evaluate(query)) > 0 for query in asked)
    assert 0.35 < truths[False] / len(asked) < 0.65


def test_no_template_syntax_is_left(questions):
    for each in questions:
        assert not re.search(r"[|\x02\x03]|  | _ ", each.question), each


def test_name_ranges_hold_names(sample_graph, questions):
    names = [
        each.question[start:end] for each in questions if each.query for start, end in each.names
    ]
    assert all(name and name == name.strip() for name in names)
    # The rest are surnames and misspellings.
    assert sum(bool(sample_graph.names.look_up(name)) for name in names) > 0.85 * len(names)


def test_name_ranges_survive_noise():
    for seed in range(200):
        text = f"who is {marked('Johann Strauß')}'s rival in a {marked('Opera')} house"
        question, names = unmarked(typed(text, Dice(seed)))
        found = [question[start:end].casefold() for start, end in names]
        assert found == ["johann strauss", "opera"]


@pytest.mark.parametrize(
    ("label", "key", "phrase"),
    [
        ("written by", "back", "wrote"),
        ("directed by", "verb", "was directed by"),
        ("has tags", "noun", "tag"),
        ("starred actors", "verb", "starred"),
        ("in language", "noun", "language"),
        ("reports to", "verb", "reports to"),
        ("member of", "verb", "is (a|the) member of"),
        ("length (km)", "noun", "length"),
    ],
)
def test_any_label_gives_wording(label, key, phrase):
    assert phrase in label_phrases(Relation(label))[key]


def test_verbs_and_nouns_inflect():
    verbs = ("wrote", "produced", "starred in", "married", "has won", "flies from")
    assert [inverted("X", verb) for verb in verbs] == [
        *("did X write", "did X produce", "did X star in", "did X marry"),
        *("has X won", "does X fly from"),
    ]
    assert agreeing("is a member of", many=True) == "are members of"
    assert denied("borders", many=True, contracted=True) == "don't border"
    assert plural("grandchild") == "grandchildren"
    assert plural("place of birth") == "places of birth"
