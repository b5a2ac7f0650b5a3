"""Visitors, and the corrections that apply only to them until they are approved."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.errors import AskgraphError
from askgraph.feedback.pending import decide, next_pending, pending, pending_counts
from askgraph.feedback.queue import Queue
from askgraph.feedback.roster import Roster
from askgraph.feedback.store import FeedbackStore
from askgraph.repair.exchange import export_text
from askgraph.repair.log import QuestionLog
from askgraph.repair.teaching import Teacher
from demo.room import fairness
from demo.room.fairness import VisitorPipeline
from demo.room.rates import RateLimit

FIXTURES = Path(__file__).parent.parent / "fixtures" / "feedback"
QUESTION, CAPITAL = "What is the hot seat of Peru?", "SELECT ?x { wd:Q419 wdt:P36 ?x }"
NICKNAMED = "What is the capital of Wibboland?"


@pytest.fixture
def roster(teacher):
    return Roster(teacher.store)


@pytest.fixture
def visitors(teacher, roster):
    return [Teacher(VisitorPipeline(teacher.pipeline, roster.join(n)[0])) for n in ("one", "two")]


def is_taught(teacher, question):
    return any(reading.taught for reading in teacher.pipeline.ask(question).readings)


@pytest.mark.parametrize(
    ("taught", "asked"),
    [
        (QUESTION, QUESTION),
        (QUESTION, "What is the hot seat of Kenya?"),
        (QUESTION, "Name Kenya's hot seat."),
        (QUESTION, "What is the population of the hot seat of Kenya?"),
        (NICKNAMED, "What is the currency of Wibboland?"),
    ],
)
def test_a_correction_is_its_makers_until_it_is_approved(teacher, visitors, taught, asked):
    everyone = (*visitors, teacher)
    saved = visitors[0].teach(taught, CAPITAL, "one")
    assert [is_taught(person, asked) for person in everyone] == [True, False, False]
    assert decide(teacher.store, [saved.id], True, "host") == 1
    assert [is_taught(person, asked) for person in everyone] == [True, True, True]


def test_a_rejection_and_a_refusal_are_pending_too(teacher, visitors):
    maker, other = visitors
    first = teacher.pipeline.ask("Who discovered Pluto?")
    maker.save(maker.draft_rejection(first))
    maker.save(maker.draft_unanswerable("Where was Gal Gadot born?"))
    assert maker.pipeline.ask(first.question).sparql != first.sparql
    assert other.pipeline.ask(first.question).sparql == first.sparql
    statuses = [person.pipeline.ask("Where was Gal Gadot born?").status for person in visitors]
    assert statuses == ["no_answer", "answered"]


def test_what_is_pending_shows_nowhere_else(teacher, visitors):
    maker, other = visitors
    approved = teacher.teach(QUESTION, "SELECT ?x { wd:Q419 wdt:P38 ?x }", "host")
    QuestionLog(maker.store).record(maker.pipeline.ask(QUESTION))
    saved = maker.teach(QUESTION, CAPITAL, "one")
    assert other.store.corrections() == [approved]
    assert [event.author for event in other.store.history(approved.id)] == ["host"]
    assert QuestionLog(other.store).latest(10) == []
    assert [asking.name for asking in QuestionLog(teacher.store).latest(10)] == ["one"]
    for store in (other.store, teacher.store):
        assert [(e.correction, e.conflicts) for e in store.templates("sample")] == [(approved, ())]
        assert store.disagreeing("sample", approved.template) == []
        assert QuestionLog(store).accuracy("sample") == []
    assert maker.store.templates("sample")[0].conflicts == (approved.id,)
    exported = json.loads(export_text(teacher.store, "sample", ".json"))["questions"]
    assert [record["author"] for record in exported] == ["host"]
    listing = ["corrections", "list", "--db", str(teacher.store.path), "--json"]
    assert len(CliRunner().invoke(main, listing).stdout.splitlines()) == 1
    assert pending(teacher.store) == [saved]


def test_the_host_is_shown_fixes_before_confirmations(teacher, visitors):
    one, two = visitors
    right = one.save(one.draft_confirmation(one.pipeline.ask("Who discovered Pluto?"), "one"))
    older, newer = two.teach(QUESTION, CAPITAL, "two"), one.teach(NICKNAMED, CAPITAL, "one")
    assert pending_counts(teacher.store) == {("sample", "one"): 2, ("sample", "two"): 1}
    assert next_pending(teacher.store, "sample", 2) == [older, newer]
    assert next_pending(teacher.store, "sample", 9, "one") == [newer, right]
    assert next_pending(teacher.store, "another", 9) == []


def test_a_visitor_changes_only_their_own_pending_corrections(teacher, visitors):
    maker, other = visitors
    saved, withdrawn = (maker.teach(question, CAPITAL) for question in (QUESTION, NICKNAMED))
    maker.store.undo(withdrawn.id)
    for change, number in [
        (other.store.undo, saved.id),
        (maker.store.restore, saved.id),
        (maker.store.restore, withdrawn.id),
        (lambda number: decide(maker.store, [number], True, ""), saved.id),
    ]:
        with pytest.raises(AskgraphError):
            change(number)
    assert decide(teacher.store, [saved.id, withdrawn.id], True, "host") == 1
    for change in (maker.store.undo, maker.store.switch_off, other.store.switch_off):
        with pytest.raises(AskgraphError, match="Only the host"):
            change(saved.id)
    assert [c.state for c in teacher.store.corrections()] == ["active", "undone"]


def test_pending_corrections_are_limited(visitors, monkeypatch):
    monkeypatch.setattr("askgraph.feedback.pending.MOST_PENDING", 1)
    for visitor in visitors:
        visitor.teach(QUESTION, CAPITAL)
    with pytest.raises(AskgraphError, match="await the host"):
        visitors[0].teach(NICKNAMED, CAPITAL)


def test_the_queue_keeps_asked_questions_from_visitors(teacher, visitors):
    QuestionLog(visitors[0].store).record(teacher.pipeline.ask("Is my secret safe?"))
    hosts, visitors_queue = (Queue(person.store, "sample") for person in (teacher, visitors[1]))
    assert hosts.add_doubtful() == 1
    assert visitors_queue.claim("two") is None
    assert (visitors_queue.items(), visitors_queue.progress().total) == ([], 0)
    hosts.add_doubtful(is_private=False)
    assert visitors_queue.claim("two").question == "Is my secret safe?"


def test_review_and_approval_are_one_step(teacher, visitors):
    hosts, own = (Queue(person.store, "sample") for person in (teacher, visitors[0]))
    hosts.add(["One?", "Two?", "Three?"])
    for _ in range(3):
        item = own.claim("one")
        own.finish(item, visitors[0].draft_unanswerable(item.question, "one"))
    hosts.accept(hosts.items()[0], "host")
    decide(teacher.store, [2], True, "host")
    decide(teacher.store, [3], False, "host")
    assert [item.state for item in hosts.items()] == ["accepted", "accepted", "open"]
    assert [c.state for c in teacher.store.corrections()] == ["active", "active", "undone"]


def test_a_token_finds_its_visitor_until_they_are_removed(teacher, roster):
    visitor, token = roster.join("  *Some*   one ")
    Teacher(VisitorPipeline(teacher.pipeline, visitor)).teach(QUESTION, CAPITAL)
    assert roster.find(token) == (visitor.id, "*Some* one")
    assert roster.find(token[1:]) is None
    assert token.encode() not in teacher.store.path.read_bytes()
    roster.remove(visitor, "host")
    assert (roster.find(token), pending(teacher.store)) == (None, [])


@pytest.mark.parametrize(
    "name", ["", " \u200b", "x" * 61, "a\x1bb", "ＯＮＥ", "o\u200bne", "Keeper"]
)
def test_a_name_must_be_plain_and_ones_own(teacher, roster, visitors, name):
    teacher.save(teacher.draft_unanswerable(QUESTION, "keeper"))
    with pytest.raises(AskgraphError, match="name"):
        roster.join(name)


def test_a_full_room_still_admits_its_host(roster, visitors, monkeypatch):
    monkeypatch.setattr("askgraph.feedback.roster.MOST_VISITORS", 2)
    with pytest.raises(AskgraphError, match="full"):
        roster.join("three")
    assert roster.join("three", is_host=True)[0].name == "three"


def test_a_flood_is_refused_for_its_sender_only(teacher, roster, monkeypatch):
    monkeypatch.setattr(fairness, "questions", RateLimit(2, 3600))
    flooder, other = (roster.join(name)[0] for name in ("flooder", "other"))
    runs = [VisitorPipeline(teacher.pipeline, v) for v in (flooder, flooder, flooder, other)]
    results = [run.ask("Who discovered Pluto?") for run in (*runs, runs[0])]
    assert [result.status == "error" for result in results] == [False, False, True, False, False]
    assert "more than 2 questions" in results[2].message


def test_a_visitor_has_one_question_running_at_a_time(visitors, monkeypatch):
    monkeypatch.setattr(fairness, "_PATIENCE_SECONDS", 0)
    busy, other = (visitor.pipeline for visitor in visitors)
    meanwhile = busy._in_turn("", lambda: [p.ask("Who discovered Pluto?") for p in (busy, other)])
    assert [result.status for result in meanwhile] == ["error", "answered"]


def test_a_version_1_file_is_migrated_whole(tmp_path):
    path = shutil.copy(FIXTURES / "version-1.db", tmp_path)
    tables = ("corrections", "templates", "history", "asked", "queue", "skips")
    with closing(sqlite3.connect(path)) as old:
        old.execute("UPDATE queue SET priority = 1")  # As if it came from the log.
        old.commit()
        before = [old.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
    store = FeedbackStore(path)
    for table, rows in zip(tables, before, strict=True):
        after = store.file.rows(f"SELECT * FROM {table}")
        assert [new[: len(row)] for new, row in zip(after, rows, strict=True)] == rows
    assert store.file.rows("SELECT is_private FROM queue")[0][0] == 1
    assert Roster(store).join("first")[0].id == 1
