"""Drives Chromium over its DevTools protocol.

Playwright copies every WebSocket frame of every page through two more processes, which a
benchmark that shares its cores with the server cannot afford.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"),
    *("--disable-background-networking", "--disable-component-update", "--no-first-run"),
    *("--disable-background-timer-throttling", "--disable-renderer-backgrounding"),
    *("--no-proxy-server", "--remote-debugging-port=0"),
    # In a few minutes, the top compiler and thrift with memory cost more than they save.
    "--js-flags=--no-turbofan --no-memory-reducer --no-flush-bytecode --min-semi-space-size=16",
)


class BrowserError(Exception):
    """A command failed, or a script threw."""


class Browser:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection, self._ids = connection, count()
        self._replies: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listening = asyncio.create_task(self._listen())

    async def call(self, method: str, session: str = "", **params: object) -> dict[str, Any]:
        number = next(self._ids)
        awaited: asyncio.Future[Any] = asyncio.Future()
        self._replies[number] = awaited
        message = {"id": number, "method": method, "params": params, "sessionId": session}
        await self._connection.send(json.dumps(message))
        await asyncio.wait([awaited, self._listening], return_when=asyncio.FIRST_COMPLETED)
        reply = awaited.result() if awaited.done() else {"error": {"message": "Chromium quit."}}
        if "error" in reply:
            raise BrowserError(reply["error"]["message"])
        return dict(reply["result"])

    async def _listen(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._connection:
                if (message := json.loads(text)).get("id") in self._replies:
                    self._replies.pop(message["id"]).set_result(message)

    async def new_tab(self, width: int, height: int) -> "Tab":
        """In a profile of its own, with its own cookies, cache and process."""
        profile = await self.call("Target.createBrowserContext")
        target = await self.call(
            "Target.createTarget", url="about:blank", width=width, height=height, **profile
        )
        attached = await self.call("Target.attachToTarget", flatten=True, **target)
        return Tab(self, attached["sessionId"])


class Tab:
    def __init__(self, browser: Browser, session: str) -> None:
        self._browser, self._session = browser, session

    async def call(self, method: str, **params: object) -> dict[str, Any]:
        return await self._browser.call(method, self._session, **params)

    async def open(self, address: str, script: str) -> None:
        """`script` runs before the page's own."""
        await self.call("Page.enable")
        await self.call("Page.addScriptToEvaluateOnNewDocument", source=script)
        await self.call("Page.navigate", url=address)

    async def minimise(self) -> None:
        window = (await self.call("Browser.getWindowForTarget"))["windowId"]
        bounds = {"windowState": "minimized"}
        await self.call("Browser.setWindowBounds", windowId=window, bounds=bounds)

    async def run(self, function: str, *arguments: object) -> Any:
        """Calls one of the page's functions, and waits for what it promises."""
        expression = f"{function}(...{json.dumps(arguments)})"
        reply = await self.call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in reply:
            raise BrowserError(reply["result"]["description"].splitlines()[0])
        return reply["result"].get("value")

    async def enter(self, text: str) -> None:
        """Puts text into the focused box, and presses Enter."""
        await self.call("Input.insertText", text=text)
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
        await self.call("Input.dispatchKeyEvent", type="keyDown", text="\r", **key)
        await self.call("Input.dispatchKeyEvent", type="keyUp", **key)


@asynccontextmanager
async def chromium(flags: Sequence[str]) -> AsyncIterator[Browser]:
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        raise click.ClickException("The benchmark needs chromium on the PATH.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = [program, *_FLAGS, *flags, f"--user-data-dir={folder}", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=_yield) as process:
            try:
                address = await _devtools_address(Path(folder, "DevToolsActivePort"), process)
                async with connect(address, proxy=None, ping_interval=None) as connection:
                    browser = Browser(connection)
                    try:
                        yield browser
                    finally:  # The program may be a script, whose end would not be the browser's.
                        await connection.send(json.dumps({"id": -1, "method": "Browser.close"}))
            finally:
                process.terminate()


def _yield() -> None:
    """The browsers stand for other people's devices, which take no time from the server."""
    os.nice(19)
    if sys.platform == "linux":  # Chromium undoes its niceness where it may, but not this.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


async def _devtools_address(file: Path, process: subprocess.Popen[bytes]) -> str:
    while not file.exists() or len(lines := file.read_text().split()) < 2:
        if process.poll() is not None:
            raise click.ClickException("Chromium did not start.")
        await asyncio.sleep(0.05)
    return f"ws://127.0.0.1:{lines[0]}{lines[1]}"
