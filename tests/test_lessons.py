"""Each lesson's check passes what its hint leads to, and not its opening example or a shortcut."""

import re

import pytest

from askgraph import settings
from askgraph.query.checking import QueryError
from askgraph.repair.teaching import Teacher
from demo.lessons import (
    classifying,
    comparing,
    linking,
    measuring,
    ranking,
    teaching,
    translating,
    triples,
)
from demo.lessons.course import LESSONS
from demo.lessons.desk import Desk
from demo.lessons.lesson import linked
from demo.panels.side_by_side import ask_all


@pytest.fixture
def desk(sample_pipeline):
    return Desk(sample_pipeline)


@pytest.fixture
def pipeline(desk):
    return desk.pipeline


def test_triples(pipeline):
    def outcome(sparql):
        return triples.check(pipeline, Teacher(pipeline).try_query("?", sparql))

    assert outcome(triples.SOLUTION).is_passed
    assert outcome("SELECT * { wd:Q17 wdt:P36/wdt:P1082 ?n }").is_passed
    assert "Tokyo" in outcome(triples.STARTER).message
    assert not outcome("SELECT ?n { wd:Q17 wdt:P1082 ?n }").is_passed
    number = Teacher(pipeline).try_query("?", triples.SOLUTION).answers[0].value
    assert "let the query find it" in outcome(f"SELECT ({number} AS ?n) {{}}").message
    with pytest.raises(QueryError):
        outcome("DELETE WHERE { ?s ?p ?o }")


def test_linking(pipeline):
    def passes(question):
        return linking.check(linked(pipeline, question), pipeline.ask(question, "rank")).is_passed

    # Whichever Mercury the linker prefers, just one of the two questions overrules it.
    hinted = [passes(f"What is the {it} of Mercury?") for it in ("atomic number", "orbital period")]
    assert sorted(hinted) == [False, True]
    assert not passes("Where was Gal Gadot born?")
    assert not passes("hello")


def test_classifying(pipeline):
    def passes(question):
        return classifying.check(pipeline, linked(pipeline, question)).is_passed

    assert passes("What is the hometown of Marie Curie?")
    assert not passes("What is Marie Curie's BIRTHPLACE?")
    assert not passes("Who was Marie Curie married to?")
    assert not passes("?")


def test_ranking(pipeline):
    def passes(question):
        return ranking.check(*(pipeline.ask(question, p) for p in ("rank", "classify"))).is_passed

    assert passes("Where was the director of Jaws born?")
    assert not passes("Who directed Jaws?")
    assert not passes("hello")


def test_translating(pipeline):
    def passes(question):
        return translating.check(*translating.traces(pipeline, question)).is_passed

    assert any(map(passes, translating.HINTED))
    assert not passes(translating.EXAMPLE)
    assert not passes("?")


def test_teaching_changes_nothing_outside_the_desk(pipeline, sample_pipeline):
    elsewhere = teaching.QUESTION.replace("Japan", "Peru")

    def passes(question):
        return teaching.check(*(pipeline.ask(question, p) for p in ("auto", "rank"))).is_passed

    assert not passes(elsewhere)
    Teacher(pipeline).teach(teaching.QUESTION, teaching.STARTER)
    assert not passes(elsewhere)
    Teacher(pipeline).teach(teaching.QUESTION, teaching.STARTER.replace("P36", "P38"))
    assert passes(elsewhere)
    assert not passes(teaching.QUESTION)
    neighbour = Desk(sample_pipeline)
    for other in (sample_pipeline, neighbour.pipeline):
        assert other.ask(elsewhere, "templates").status == "no_answer"


def test_measuring(pipeline):
    whole, pruned = (measuring.marks_at(pipeline, share, False) for share in (0, 0.75))
    score = measuring.hit_at_1(pruned)
    assert score < measuring.hit_at_1(whole)
    assert measuring.check(pruned, 0.75, score).is_passed
    assert not measuring.check(pruned, 0.75, score + 10).is_passed
    assert not measuring.check(pruned, 0.75, None).is_passed
    assert not measuring.check(whole, 0, measuring.hit_at_1(whole)).is_passed


def test_comparing(pipeline):
    assert comparing.check(ask_all(pipeline, "What is the longest river in Africa?")).is_passed
    assert not comparing.check(ask_all(pipeline, "Who wrote Frankenstein?")).is_passed


def test_the_teachers_plan_names_every_lesson_in_order():
    plan = (settings.app_folder() / "docs" / "lesson-plan.md").read_text()
    assert re.findall(r"\(`(\w+)`\) \|", plan) == list(LESSONS)
