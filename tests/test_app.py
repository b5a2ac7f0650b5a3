"""What the pages do on a rerun or a failure, with the app in this process."""

import pytest
from streamlit.testing.v1 import AppTest

from askgraph import settings
from askgraph.feedback.queue import Queue
from askgraph.feedback.store import FeedbackStore
from askgraph.pipeline import Pipeline
from demo.examples import BUILT_IN

QUESTION = "Where was Gal Gadot born?"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKGRAPH_DB", str(tmp_path / "feedback.db"))
    return FeedbackStore()


@pytest.fixture
def app(store):
    return AppTest.from_file(settings.app_folder() / "demo" / "app.py", default_timeout=120)


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()


def ask(app, question):
    app.run().text_input(key="question").input(question)
    click(app, "Ask")


def text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("question", BUILT_IN["sample"])
def test_each_example_is_answered(sample_pipeline, question):
    assert sample_pipeline.ask(question).status == "answered"


def test_a_rerun_asks_logs_and_saves_nothing_again(app, store, monkeypatch):
    asked, real = [], Pipeline.ask
    monkeypatch.setattr(Pipeline, "ask", lambda *given: asked.append(given[1]) or real(*given))
    ask(app, QUESTION)
    click(app.run(), "Right")
    assert "Petah Tikva" in text(app.run().run())
    assert asked == [QUESTION]
    assert len(store.file.rows("SELECT * FROM asked")) == 1
    assert [correction.verdict for correction in store.corrections()] == ["confirmed"]


def test_approving_a_did_you_mean_is_a_fix(app, store, monkeypatch):
    monkeypatch.setattr("askgraph.pipeline.SURE", 1.0)
    ask(app, QUESTION)
    assert "Did you mean" in text(app)
    click(app, "Use")
    assert "your choice" in text(app)
    click(app, "Right")
    (correction,) = store.corrections()
    assert correction.verdict == "fixed"
    assert correction.sparql != store.file.rows("SELECT sparql FROM asked")[0]["sparql"]


def test_a_question_marked_wrong_is_read_another_way_and_can_be_queued(app, store):
    ask(app, QUESTION)
    click(app, "Fix it")
    click(app, "Just mark it wrong")
    (rejection,) = store.corrections()
    assert rejection.verdict == "rejected"
    assert Pipeline.open().ask(QUESTION).sparql != rejection.sparql
    assert Queue(store, "sample").add_doubtful() == 1


@pytest.mark.parametrize(("question", "message"), [(" ", "empty"), ("why " * 200, "limit is 500")])
def test_a_bad_question_gets_a_plain_message(app, question, message):
    ask(app, question)
    assert message in text(app)


def test_an_unexpected_failure_shows_no_traceback_and_is_not_repeated(app, monkeypatch):
    monkeypatch.setattr(Pipeline, "ask", lambda *given: {}["inner detail"])
    ask(app, QUESTION)
    assert "Something went wrong" in text(app)
    assert "inner detail" not in text(app)
    assert "Something went wrong" not in text(app.run())


def test_a_damaged_feedback_file_is_named_and_left_alone(app, store):
    store.path.write_text("not a database")
    assert str(store.path) in text(app.run())
    assert store.path.read_text() == "not a database"


def test_a_failed_download_says_so(app, home, monkeypatch):
    def refuse(*given, **named):
        raise OSError("No network.")

    monkeypatch.delenv("ASKGRAPH_ENCODER")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    assert "could not be downloaded: No network." in text(app.run())


def test_an_unknown_graph_in_the_address_falls_back_to_the_sample(app):
    app.query_params["graph"] = "gone"
    assert "There is no graph called gone" in text(app.run())
    assert app.header[0].value == "Ask the sample graph"
