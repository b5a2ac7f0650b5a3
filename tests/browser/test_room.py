"""Shared mode. Each person reaches the app by a name of their own, and so has their own cookies."""

import re

import pytest
from playwright.sync_api import expect

from askgraph.feedback.store import FeedbackStore

from .driving import App, User

ODD_NAME = "**a** <i>b</i> $c$ ![d](http://e.example/f.png) :smile:"
QUESTION = "What is the flarn of Copper Kettle?"
PRICE = "SELECT ?x { <http://shop.example/kettle> <http://shop.example/price> ?x }"


@pytest.fixture
def room(app_home, tmp_path):
    home, _ = app_home
    app = App({"ASKGRAPH_HOME": str(home), "ASKGRAPH_DB": str(tmp_path / "feedback.db")})
    app.terminal = tmp_path / "terminal.txt"
    with app.terminal.open("w") as output:
        app.start(output)
    yield app
    app.stop()


@pytest.fixture
def arrive(chromium, room):
    people = []

    def arrive(host, path="", **parameters):
        people.append(User(chromium.new_page(), f"http://{host}:{room.port}"))
        people[-1].open(path, graph="shop", **parameters)
        return people[-1]

    yield arrive
    for person in people:
        assert person.outside == []
        assert not person.page.get_by_text("Something went wrong").count()
        person.page.close()
    chromium.clear_cookies()


def go_to(user, page):
    with user.rerun():
        user.page.get_by_role("link", name=page, exact=True).click()


def test_a_local_app_that_a_tunnel_reaches_becomes_a_room(room, arrive):
    owner = arrive("127.0.0.1")
    expect(owner.page.get_by_role("textbox", name="Question")).to_be_visible()
    assert "passcode" not in room.terminal.read_text()

    # A page that is opened by its own address guards itself.
    visitor = arrive("visitor.test", "room", name="host")
    visitor.type("Your name", ODD_NAME)
    visitor.sees("Only the host can approve")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text(ODD_NAME)
    assert f"Address to hand out: {visitor.app_url}" in room.terminal.read_text()
    passcode = re.search(r"passcode: +(\S+)", room.terminal.read_text())[1]

    go_to(visitor, "Ask")
    visitor.ask(QUESTION)
    visitor.click("Fix it")
    visitor.way("SPARQL")
    visitor.try_sparql(PRICE)
    visitor.click("Save")
    visitor.sees("to everyone when the host approves")
    with visitor.rerun():
        visitor.page.reload()
    visitor.ask("What is the flarn of Walnut Stool?")
    visitor.sees(f"taught by {ODD_NAME}")
    assert re.fullmatch(r"[^?]*\?graph=shop&q=[^&]*", visitor.page.url)

    # From now on a request that looks local proves nothing.
    other = arrive("127.0.0.1", q="What is the flarn of Harbour Lamp?")
    other.type("Your name", ODD_NAME.upper())
    other.sees("That name is taken")
    other.type("Your name", "other")
    other.sees("What is the flarn of Harbour Lamp?")
    expect(other.main).not_to_contain_text("taught by")
    go_to(other, "Templates")
    other.sees("No templates yet")
    go_to(other, "Correct")
    other.sees("The host can add some")
    expect(other.button("Export")).to_have_count(0)

    go_to(owner, "Room")
    owner.sees(f"{ODD_NAME} fixed the answer")
    owner.press("a")
    owner.sees("Approved 1 correction")
    owner.click("Questions")
    owner.sees("What is the flarn of Walnut Stool?")
    store = FeedbackStore(room.environment["ASKGRAPH_DB"])
    assert [(c.author, c.state) for c in store.corrections()] == [(ODD_NAME, "active")]

    go_to(other, "Templates")
    other.sees("Only the host can change a template")
    with other.rerun():
        other.page.get_by_text("I am the host").click()
    other.type("Passcode", "a guess")
    expect(other.page.get_by_role("alert")).to_contain_text("not the passcode")
    other.type("Passcode", passcode.upper())
    with other.rerun():
        other.page.reload()
    expect(other.button("Switch off")).to_be_visible()
