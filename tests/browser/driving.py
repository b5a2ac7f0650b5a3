"""Starts the app, and does in the browser what a user would."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.servers import free_port

PATIENCE_MS = 60_000
LOOPBACK_ONLY = [
    "--no-proxy-server",
    # To the app, a name under .test is not local, though it leads to this machine.
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class App:
    """`askgraph serve`, with these settings on top of the test run's own."""

    def __init__(self, settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {**os.environ, **settings, "STREAMLIT_SERVER_HEADLESS": "true"}

    def start(self, output=None):
        command = [sys.executable, "-m", "askgraph", "serve", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=output)
        while self.process.poll() is None:
            with suppress(OSError), build_opener(ProxyHandler({})).open(self.url):
                return
            time.sleep(0.1)
        raise RuntimeError("The app did not start.")

    def stop(self):
        self.process.kill()
        self.process.wait()


class User:
    """One browser tab. Requests to anywhere but the app are noted."""

    def __init__(self, page, app_url):
        self.page, self.app_url, self.outside = page, app_url, []
        self.runs = 0
        page.on("websocket", lambda socket: socket.on("framereceived", self._count_run))
        page.on("request", self._note)
        self.answer = page.locator(".ag-answer")
        self.fixer = page.locator(".st-key-fixer")
        self.main = page.get_by_test_id("stMain")

    def _note(self, request):
        if not request.url.startswith((f"{self.app_url}/", "blob:", "data:")):
            self.outside.append(request.url)

    def _count_run(self, frame):
        message = ForwardMsg.FromString(frame)
        has_finished = message.HasField("script_finished")
        self.runs += has_finished and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY

    def open(self, path="", **parameters):
        with self.rerun():
            self.page.goto(f"{self.app_url}/{path}?{urlencode(parameters)}")

    @contextmanager
    def rerun(self):
        """Waits until what the block did has made the app draw the page anew."""
        before, end = self.runs, time.monotonic() + PATIENCE_MS / 1000
        yield
        while self.runs == before:
            assert time.monotonic() < end, "The page was not drawn anew."
            self.page.wait_for_timeout(20)
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.locator('[data-stale="true"]')).to_have_count(0)

    def button(self, name):
        # A button's name may also hold its icon and its key.
        label = self.page.get_by_text(name, exact=True)
        return self.page.locator("button:visible, [role=tab]").filter(has=label)

    def click(self, name):
        with self.rerun():
            self.button(name).click()

    def way(self, name):
        """Open one of the ways to fix an answer, unless it is open."""
        if self.button(name).get_attribute("aria-checked") != "true":
            self.click(name)

    def press(self, key):
        expect(self.button(key.upper())).to_be_enabled()  # The button that shows this key.
        with self.rerun():
            self.page.keyboard.press(key)

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        with self.rerun():
            box.fill(text)
            box.press("Enter")

    def ask(self, question):
        self.type("Question", question)
        expect(self.page.locator(".ag-question")).to_have_text(question)

    def choices(self, text=""):
        return self.page.locator('[class*="st-key-choice-"]').filter(has_text=text)

    def use(self, text):
        with self.rerun():
            self.choices(text).first.get_by_role("button").click()

    def try_sparql(self, sparql):
        editor = self.page.get_by_role("textbox", name="SPARQL query")
        with self.rerun():
            editor.fill(sparql)
            editor.blur()
        self.click("Try it")

    def sees(self, text):
        expect(self.main).to_contain_text(text)
