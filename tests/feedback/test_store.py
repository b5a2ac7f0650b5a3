"""feedback.db: versions, damage, many writers, and the record of changes."""

import multiprocessing
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from askgraph.errors import AskgraphError
from askgraph.feedback.database import VERSION
from askgraph.feedback.memory import Memory
from askgraph.feedback.migrations import migrations
from askgraph.feedback.queue import Queue
from askgraph.feedback.records import Correction
from askgraph.feedback.store import FeedbackStore
from askgraph.feedback.template import Hole, Slot, Template

FIXTURES = Path(__file__).parent.parent / "fixtures" / "feedback"
# The server imports sqlite-utils once, and not once for each of thirty writers.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["pytest", "sqlite_utils", "askgraph.feedback.memory"])


def fix(name, relation="p", graph="g"):
    question, sparql = f"Who leads {name}?", f"SELECT ?x {{ <urn:{name}> <urn:{relation}> ?x }}"
    slot, hole = Slot("entity", 10, 10 + len(name), f"urn:{name}"), Hole(12, 18 + len(name), 0)
    template = Template(question, sparql, (slot,), (hole,))
    return Correction(graph, question, "fixed", sparql, "ada", ("urn:x",), template=template)


@pytest.fixture
def store(tmp_path):
    return FeedbackStore(tmp_path / "new folder" / "feedback.db")


def test_a_correction_comes_back_as_it_was_saved(store):
    saved = store.add(fix("Peru"))
    assert store.corrections("g") == [saved] == [store.get(1)]
    assert store.corrections("other") == []


def test_reading_makes_no_file(store):
    assert Memory(store, "g").recall().is_empty
    assert not store.path.parent.exists()
    with pytest.raises(AskgraphError, match="no correction 7"):
        store.undo(7)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_file_of_each_version_opens(tmp_path, version):
    store = FeedbackStore(shutil.copy(FIXTURES / f"version-{version}.db", tmp_path))
    assert store.templates("g")[-1].template.wording == "Who leads {entity}?"
    assert Queue(store, "g").progress().total == 1
    added = store.add(fix("Chad"))
    assert Memory(store, "g").recall().is_in_force(added.id)


def test_the_version_counts_the_migrations(store):
    with store.file.writing() as db:
        assert len(migrations.applied(db)) == VERSION


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "newer askgraph"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "another program's"),
        (lambda path: path.write_text("question,sparql\n" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(store, spoil, complaint):
    store.add(fix("Peru"))
    spoil(store.path)
    before, reopened = store.path.read_bytes(), FeedbackStore(store.path)
    for use in (reopened.corrections, reopened.prepare, lambda: reopened.add(fix("Chad"))):
        with pytest.raises(AskgraphError, match=complaint):
            use()
    assert store.path.read_bytes() == before


def test_conflicts_and_history(store):
    old, alike, new = (store.add(c) for c in (fix("Peru"), fix("Mali"), fix("Chad", "q")))
    store.add(fix("Fiji", "r", graph="other"))
    assert store.disagreeing("g", new.template) == [old, alike]
    assert [entry.is_overruled for entry in store.templates("g")] == [False, True, True]
    for entry in store.templates("g"):  # Read alone, it still knows of the others.
        assert store.templates("g", [entry.correction.id]) == [entry]
    store.switch_off(new.id, "bo")
    assert store.conflicts("g") == {}
    store.restore(new.id, "cy")
    assert [event[1:3] for event in store.history(new.id)] == [
        ("fixed", "ada"),
        ("switched off", "bo"),
        ("restored", "cy"),
    ]
    assert store.template_ids("g", search="mali ADA") == [alike.id]


def test_memory_follows_changes_and_a_replaced_file(store):
    memory = Memory(FeedbackStore(store.path), "g")
    first, edit = store.add(fix("Peru")), store.add(fix("Peru", "q"))
    assert [memory.recall().is_in_force(c.id) for c in (first, edit)] == [False, True]
    store.undo(edit.id)
    assert [memory.recall().is_in_force(c.id) for c in (first, edit)] == [True, False]
    store.path.unlink()
    for name in ("Mali", "Chad", "Fiji", "Oman"):
        store.add(fix(name))
    assert memory.recall().about("Who leads Peru?") == []
    assert memory.recall().about("who leads mali")[0].id == 1


def test_a_repeated_batch_adds_nothing(store):
    batch = [fix("Peru"), fix("Peru", "q"), fix("Peru")]
    assert len(store.add_missing(batch)) == 3
    assert store.add_missing(batch) == []


def write_some(path, writer):
    for number in range(3):
        FeedbackStore(path).add(fix(f"w{writer}n{number}"))


def test_thirty_threads_and_thirty_processes_lose_nothing(store):
    processes = [PROCESSES.Process(target=write_some, args=(store.path, n)) for n in range(30)]
    for process in processes:
        process.start()
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda writer: write_some(store.path, writer), range(30, 60)))
    for process in processes:
        process.join()
    assert {process.exitcode for process in processes} == {0}
    assert len({c.question for c in store.corrections() if c.template}) == 180


def write_until_killed(path, pipe):
    store = FeedbackStore(path)
    store.add(fix("Peru"))
    with store.file.writing() as db:
        db.execute("PRAGMA cache_size = 1")  # So that the unfinished write reaches the file.
        for number in range(100):
            store.insert(db, fix(f"unacknowledged{number}"))
        pipe.send("in mid-write")
        pipe.recv()


def test_a_kill_in_mid_write_keeps_what_was_acknowledged(store):
    ours, theirs = PROCESSES.Pipe()
    process = PROCESSES.Process(target=write_until_killed, args=(store.path, theirs))
    process.start()
    theirs.close()
    ours.recv()
    process.kill()
    process.join()
    assert [c.question for c in store.corrections()] == ["Who leads Peru?"]
    assert store.add(fix("Chad")).id == 2
