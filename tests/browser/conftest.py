import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from askgraph.feedback.store import FeedbackStore
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.graphs.embedded import STORE_FOLDER
from benchmarks.servers import oxigraph
from benchmarks.stand_in import MEDIAWIKI, SPARQL, stand_in

from .driving import LOOPBACK_ONLY, PATIENCE_MS, App, User

GRAPHS = Path(__file__).with_name("graphs")


@pytest.fixture(scope="package")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        reason = "The browser tests need chromium on the PATH."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)
        # One window for all tests, so that Streamlit's scripts are fetched and compiled once.
        window = browser.new_context(viewport={"width": 1360, "height": 1000})
        window.set_default_timeout(PATIENCE_MS)
        yield window


@pytest.fixture(scope="package")
def app_home(tmp_path_factory):
    """Each test that teaches has a graph of its own, as corrections belong to one graph."""
    home = tmp_path_factory.mktemp("app-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKGRAPH_HOME", str(home))
        for name in ("shop", "queue", "library", "editor"):
            load_graph(name, [GRAPHS / "shop.ttl"])
        load_graph("odd", [GRAPHS / "odd.ttl"])
        load_graph("slice", [GRAPHS / "wikidata.ttl"])
        data = open_graph("slice").data
    return home, data


@pytest.fixture(scope="package")
def wikidata(app_home):
    _, data = app_home
    with oxigraph(data / STORE_FOLDER) as upstream, stand_in(upstream, data) as service:
        yield service


@pytest.fixture(scope="package")
def app(chromium, app_home, wikidata):
    home, _ = app_home
    app = App(
        {
            "ASKGRAPH_HOME": str(home),
            "ASKGRAPH_DB": str(home / "feedback.db"),
            "ASKGRAPH_WIKIDATA_ENDPOINTS": wikidata.url + SPARQL,
            "ASKGRAPH_WIKIDATA_SEARCH": wikidata.url + MEDIAWIKI,
        }
    )
    app.start()
    yield app
    app.stop()


@pytest.fixture
def store(app):
    return FeedbackStore(app.environment["ASKGRAPH_DB"])


@pytest.fixture
def new_user(chromium, app):
    """Whatever a test does, no page may fail or reach outside unless the test clears that."""
    users = []
    with ExitStack() as tabs:

        def new_user():
            users.append(User(tabs.enter_context(chromium.new_page()), app.url))
            return users[-1]

        yield new_user
        for user in users:
            assert user.outside == []
            assert not user.page.get_by_test_id("stException").count()
            assert not user.page.get_by_text("Something went wrong").count()


@pytest.fixture
def user(new_user):
    return new_user()
