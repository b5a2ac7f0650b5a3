"""The annotators' queue, and the log that feeds it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from askgraph.errors import AskgraphError
from askgraph.feedback import queue as queue_module
from askgraph.feedback.queue import Queue
from askgraph.feedback.records import Correction
from askgraph.feedback.store import FeedbackStore
from askgraph.repair.log import QuestionLog
from askgraph.result import Result


@pytest.fixture
def store(tmp_path):
    return FeedbackStore(tmp_path / "feedback.db")


@pytest.fixture
def queue(store):
    queue = Queue(store, "g")
    queue.add(["One?", "Two?", "Three?"])
    return queue


def decide(queue, annotator):
    item = queue.claim(annotator)
    return queue.finish(item, Correction("g", item.question, "unanswerable", author=annotator))


def test_a_question_is_queued_once(queue):
    assert queue.add(["one", "Four?"]) == 1
    with pytest.raises(AskgraphError, match="Question 2"):
        queue.add(["Five?", "x" * 501])
    assert queue.progress().total == 4
    assert [item.question for item in queue.items("open", most=2)] == ["One?", "Two?"]


def test_annotators_never_share_a_question_and_resume_their_own(store, queue):
    with ThreadPoolExecutor(8) as pool:
        claims = dict(zip("abcdefgh", pool.map(queue.claim, "abcdefgh"), strict=True))
    assert sorted(item.id for item in claims.values() if item) == [1, 2, 3]
    assert {name: Queue(store, "g").claim(name) for name in claims} == claims


def test_a_forgotten_claim_lapses(store, queue, monkeypatch):
    forgotten = queue.claim("ada")
    monkeypatch.setattr(queue_module, "CLAIM_LASTS", timedelta(0))
    assert queue.claim("bo").id == forgotten.id
    with pytest.raises(AskgraphError, match="Someone else"):
        queue.finish(forgotten, Correction("g", "One?", "unanswerable"))
    assert store.corrections() == []


def test_undo_walks_back_through_decisions_and_skips(store, queue):
    decided = decide(queue, "ada")
    queue.skip(queue.claim("ada"))
    assert queue.claim("ada").question == "Three?"
    assert queue.undo("ada").question == queue.claim("ada").question == "Two?"
    assert queue.undo("ada").question == queue.claim("ada").question == "One?"
    assert store.get(decided.id).state == "undone"
    assert queue.undo("ada") is None
    assert queue.claim("bo").question == "Two?"


def test_a_skipped_question_goes_to_others_and_comes_back_last(queue):
    queue.skip(queue.claim("ada"))
    assert [decide(queue, "ada").question for _ in range(3)] == ["Two?", "Three?", "One?"]
    assert queue.claim("ada") is None


def test_review(store, queue):
    decide(queue, "ada")
    doubted = decide(queue, "ada")
    good, bad = queue.items("done")
    on_screen = queue.claim("ada")
    queue.accept(good, "bo")
    queue.send_back(bad, "bo", "It has an answer.")
    assert store.get(doubted.id).state == "undone"
    assert queue.progress() == (3, 1, 1, {"ada": 1})
    assert queue.claim("cy") is None
    assert decide(queue, "ada").question == on_screen.question
    assert queue.claim("ada").note == "It has an answer."
    with pytest.raises(AskgraphError, match="Someone else"):
        queue.accept(bad, "cy")


def test_doubtful_questions_come_most_useful_first(store):
    log, queue = QuestionLog(store), Queue(store, "g")
    for question in ("Once?", "Twice?", "twice", "Settled?"):
        log.record(Result(question, "g", "unsure"))
    for question in ("Sure?", "Wrong?"):
        log.record(Result(question, "g", "answered"))
    store.add(Correction("g", "Settled?", "unanswerable"))
    store.add(Correction("g", "Wrong?", "rejected", "ASK {}"))
    log.record(Result("Wrong?", "g", "answered"))
    assert (queue.add_doubtful(), queue.add_doubtful()) == (3, 0)
    assert [decide(queue, "ada").question.lower()[:4] for _ in range(3)] == ["wron", "twic", "once"]


def test_accuracy_follows_the_judged_answers(store):
    log = QuestionLog(store)
    for question, verdict in (("A?", "fixed"), ("B?", "confirmed"), ("C?", None)):
        log.record(Result(question, "g", "answered"))
        log.record(Result(question, "g", "answered"))
        if verdict:
            store.add(Correction("g", question, verdict, "ASK {}"))
    assert log.accuracy("g") == [(0, 0.0, 1), (1, 0.5, 2)]
