"""Nothing may give a removed edge back."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import BlankNode, NamedNode

from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.examples import Posed
from askgraph.graphs.edges import EdgeIndex
from askgraph.graphs.pruning import Edge, PrunedView, random_share, without_edges
from askgraph.graphs.walk import Walker
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import PS, WD, WDT, P
from askgraph.query.model import Follow, Query, Step
from askgraph.repair.teaching import Teacher

from .conftest import AUTHOR, FILMS

RELATIONS = ["a", "b", "c"]
triples = st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(0, 4))


def index(rows):
    return EdgeIndex.build(np.array(rows, np.int32).reshape(-1, 3), RELATIONS, [BlankNode()] * 5)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(triples, st.booleans()))
def test_pruning_equals_never_having_had_the_edges(is_removed):
    removed = [Edge(s, RELATIONS[r], o) for (s, r, o), is_gone in is_removed.items() if is_gone]
    pruned = without_edges(index(list(is_removed)), removed)
    fresh = index([triple for triple, is_gone in is_removed.items() if not is_gone])
    for name in ("first_group", "group_step", "first_target", "targets"):
        assert getattr(pruned, name).tolist() == getattr(fresh, name).tolist()


def test_the_share_is_exact_on_average_and_grows_by_adding():
    lots = list(map(str, range(2000)))
    assert np.mean([len(random_share("abc", 0.1, lot)) for lot in lots]) == pytest.approx(0.3, 0.1)
    small, large = (random_share(range(100), share, "1") for share in (0.05, 0.25))
    assert (len(small), len(large)) == (5, 25) and set(small) < set(large)
    assert large != random_share(range(100), 0.25, "2")


def test_a_fact_goes_with_its_statement(sample_graph):
    usa = NamedNode(WD + "Q30")
    through = Query((usa,), (Follow(Step(P + "P35")), Follow(Step(PS + "P35"))))
    direct = Query((usa,), (Follow(Step(WDT + "P35")),))
    (current,) = Walker(sample_graph.view()).evaluate(direct)
    seen = set()
    for lot in "abcdefgh":
        walker = Walker(PrunedView(sample_graph, [usa], 0.5, lot))
        seen.add((current in walker.evaluate(direct), current in walker.evaluate(through)))
    assert seen == {(True, True), (False, False)}


@pytest.mark.parametrize(
    "question",
    [
        "Where was the director of Jaws born?",
        "How many countries border Germany?",
        "What are the five longest rivers?",
        "Is Canberra the capital of Australia?",
        "In what year was Gal Gadot born?",
        "Who was president of the United States in 1990?",
        "Who is Gal Gadot?",
        "List the countries that border Spain with their capitals",
    ],
)
def test_with_none_removed_the_answers_are_those_of_the_store(sample_pipeline, question):
    walked, stored = (Answerer(sample_pipeline).ask(Posed(question), share) for share in (0, None))
    assert stored.answers and {a.value for a in walked.answers} == {a.value for a in stored.answers}
    assert walked.answers[0].value == stored.answers[0].value or stored.reading.query.columns


def test_neither_the_store_nor_a_correction_nor_a_guess_gives_an_edge_back(studio, tmp_path):
    pipeline, film = Pipeline(studio.graph, tmp_path / "feedback.db"), FILMS[3]
    question = f"who wrote [{film}]"
    Teacher(pipeline).teach(question, pipeline.ask(question).sparql)
    for inference in ("off", "always"):
        assert not Answerer(pipeline, inference=inference).ask(Posed(question), 1.0).answers
    after = pipeline.ask(question)
    assert after.reading.taught and after.answers[0].label == AUTHOR[film]


def test_popularity_forgets_removed_edges(studio):
    (match,) = studio.graph.view().look_up([FILMS[3]])[FILMS[3]]
    view = PrunedView(studio.graph, [match.term], 1.0, "")
    assert (match.popularity, view.look_up([FILMS[3]])[FILMS[3]][0].popularity) == (3, 0)
