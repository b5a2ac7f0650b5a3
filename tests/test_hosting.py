"""Who is taken for the host, and how the passcode is guarded."""

import sys

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from askgraph import settings
from askgraph.errors import AskgraphError
from demo.room import mode
from demo.room.mode import is_direct
from demo.room.passcode import check_passcode, passcode


@pytest.mark.parametrize("page", ["ask", "correct", "templates", "room"])
@pytest.mark.parametrize("address", [None, "0.0.0.0", "192.0.2.7"])
def test_a_page_run_alone_on_a_wide_address_lets_no_one_in(monkeypatch, page, address):
    real = config.get_option
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # A run replaces it.
    monkeypatch.setattr("streamlit.get_option", lambda k: address if "address" in k else real(k))
    monkeypatch.setattr(mode, "_is_served", lambda: True)
    monkeypatch.setattr(mode, "is_direct", lambda headers: True)
    monkeypatch.setattr(mode, "announce", lambda: None)
    app = AppTest.from_file(settings.app_folder() / "pages" / f"{page}.py", default_timeout=120)
    app.run()
    assert not app.exception
    assert [button.label for button in app.button] == ([] if page == "room" else ["Join"])


def test_guessing_is_limited_and_locks_no_one_else_out():
    for _ in range(5):
        with pytest.raises(AskgraphError, match="not the passcode"):
            check_passcode("güess", "guesser")
    with pytest.raises(AskgraphError, match="Wait a minute"):
        check_passcode(passcode(), "guesser")
    check_passcode(passcode().replace("-", " ").upper(), "host")


def test_a_chosen_passcode_must_be_long(monkeypatch):
    monkeypatch.setenv("ASKGRAPH_PASSCODE", "- - - - 1234")
    with pytest.raises(AskgraphError, match="at least 10"):
        passcode()


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "localhost:8501", "Origin": "http://localhost:8501"}, True),
        ({"Host": "[::1]:8501"}, True),
        ({}, False),
        ({"Host": "localhost.example"}, False),
        ({"Host": "[::1"}, False),
        ({"Host": "localhost", "Origin": "https://tunnel.example"}, False),
        ({"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        ({"Host": "localhost", "Forwarded": "for=127.0.0.1"}, False),
        ({"Host": "localhost", "Via": "1.1 proxy"}, False),
    ],
)
def test_only_a_plainly_local_request_is_direct(headers, expected):
    assert is_direct(headers) == expected
