"""Guessing: when it is offered, and how it is marked."""

import pytest
from pyoxigraph import NamedNode

from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.examples import Example
from askgraph.evaluation.measuring import measure
from askgraph.graphs.catalog import load_graph
from askgraph.pipeline import Pipeline
from askgraph.query.model import Step
from askgraph.repair.teaching import Teacher
from askgraph.result import Fact
from askgraph.training.fit_inference import fit_inference
from askgraph.training.lessons import Lesson
from askgraph.training.outline import Outline
from askgraph.training.train import train_graph

from .conftest import AUTHOR, DEAD, FILMS, HOME, LIVING, UNCREDITED, report, run

GAP = f"who directed [{UNCREDITED}]"


def example(question, answer):
    return Example(question, answers=frozenset([answer]), by_name=True)


def directed(films):
    return [example(f"who directed [{film}]", AUTHOR[film]) for film in films]


def born(film):
    return example(f"where was the director of [{film}] born", HOME[AUTHOR[film]])


@pytest.fixture(scope="module")
def trained(studio_file):
    load_graph("taught-studio", [studio_file])
    examples = [*directed(FILMS[1:60]), *map(born, FILMS[1:60])]
    examples += [example(f"who wrote [{film}]", AUTHOR[film]) for film in FILMS[1:20]]
    examples += [example(f"where did [{person}] die", HOME[person]) for person in DEAD]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("askgraph.training.train._GENERATED", (150, 50))  # For speed.
        assert "Inference is on" in str(train_graph("taught-studio", examples, translator=False))
    return Pipeline.open("taught-studio")


def test_a_guess_is_unsure_marked_and_explained(trained):
    result, author = trained.ask(GAP), AUTHOR[UNCREDITED]
    assert (result.status, result.answers[0].label) == ("unsure", author)
    assert "inferred" in result.message and result.confidence < 0.7
    assert result.inferred.supposed == Fact(UNCREDITED, "director", author)
    assert result.inferred.path == (Fact(UNCREDITED, "writer", author),)
    assert not list(trained.graph.store.query(result.sparql))


def test_a_guess_carries_on_along_the_chain(trained):
    result, author = trained.ask(born(UNCREDITED).question), AUTHOR[UNCREDITED]
    assert result.answers[0].label == HOME[author]
    assert result.inferred.onward == (Fact(author, "place of birth", HOME[author]),)


def test_the_command_line_marks_it_and_can_turn_it_off(trained):
    ask = ("ask", GAP, "--graph", "taught-studio")
    assert f"{UNCREDITED} → writer →" in run(*ask).stdout
    assert report(*ask)["inferred"]["supposed"]["relation"] == "director"
    assert report(*ask, "--no-inference")["status"] == "no_answer"


def test_the_living_get_no_place_of_death(trained):
    for person in LIVING[:5]:
        for ask in (trained.ask, trained.guess):
            assert ask(f"where did [{person}] die").status == "no_answer"


def test_a_persons_ruling_is_not_guessed_past(trained, tmp_path):
    teacher = Teacher(Pipeline(trained.graph, tmp_path / "feedback.db"))
    teacher.save(teacher.draft_unanswerable(GAP))
    assert teacher.pipeline.ask(GAP).status == "no_answer"


def test_inference_wins_back_hits_and_costs_none(trained):
    examples = directed(FILMS[100:140])
    without, guessing = (
        measure(Answerer(trained, inference=mode), examples, [0, 0.34]) for mode in ("off", "auto")
    )
    assert without[0].hit_at_1 == guessing[0].hit_at_1 == 1 and not guessing[0].inferred
    assert guessing[1].hit_at_1 > 0.9 and guessing[1].inferred > 5
    assert without[1].hit_at_1 < 0.85  # The writer is not passed off as the director.


def test_an_untrained_graph_guesses_only_when_asked(sample_pipeline):
    question = "Where did Charles Dickens die?"
    assert sample_pipeline.ask(question).status == "no_answer"
    guessed = sample_pipeline.guess(question)
    assert guessed.status == "unsure" and guessed.inferred.path[0].subject == "Charles Dickens"
    assert sample_pipeline.guess("Where did Gal Gadot die?").status == "no_answer"
    assert sample_pipeline.guess("Where was Gal Gadot born?").inferred is None
    assert sample_pipeline.guess("Where did Zorblax Quintavius die?").status == "no_answer"


@pytest.mark.parametrize(("relation", "works"), [("director", True), ("genre", False)])
def test_hiding_edges_tells_a_pattern_from_chance(studio, relation, works):
    (predicate,) = (iri for iri, r in studio.graph.relations.items() if r.label == relation)
    lesson = Lesson("", Outline({NamedNode("urn:film"): [(Step(predicate),)]}))
    knowledge = fit_inference(studio.graph, [lesson], seed=0)
    assert knowledge.trial.gaps > 30 and knowledge.works == works
