"""Prints how quickly the app answers one person, and a room full of real browsers."""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil
from numpy.typing import NDArray
from playwright.async_api import Browser, async_playwright

from askgraph.cli.output import say
from askgraph.evaluation.questions import read_questions
from askgraph.feedback.store import FeedbackStore
from benchmarks.room_visitors import QUESTION_BOX, UNPAINTED, Tally, Visitor
from benchmarks.servers import free_port

_QUESTION_FILES = ("wwq-dev.json.gz", "everyday-dev.json", "simplequestions-dev.json.gz")
_EACH_FILE = 1000
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
# A name that is not local puts the app in shared mode, while it listens on loopback only.
_ROOM = "room.test"
_FLAGS = (
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {_ROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
)
_PATIENCE_MS = 120_000
_MEMORY_SAMPLES = 10


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--graph", default="wd", help="The Wikidata slice, as loaded by `askgraph load`.")
@click.option("--visitors", default=30, show_default=True)
@click.option("--seconds", default=300.0, show_default=True, help="How long the room asks.")
@click.option("--every", default=5.0, show_default=True, help="Seconds between one's questions.")
@click.option("--alone", default=40, show_default=True, help="Questions asked alone, first.")
def main(data: Path, graph: str, visitors: int, seconds: float, every: float, alone: int) -> None:
    """DATA holds wikidata/questions/. Corrections go to a feedback.db that is thrown away."""
    files = (data / "wikidata/questions" / name for name in _QUESTION_FILES)
    questions = [" ".join(q.split()) for file in files for q in read_questions(file)[:_EACH_FILE]]
    Random(0).shuffle(questions)
    with TemporaryDirectory() as folder:
        store = FeedbackStore(Path(folder, "feedback.db"))
        asyncio.run(_measure(store, graph, cycle(questions), alone, visitors, every, seconds))


async def _measure(
    store: FeedbackStore,
    graph: str,
    questions: Iterator[str],
    alone: int,
    visitors: int,
    every: float,
    seconds: float,
) -> None:
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if program is None:
        raise click.ClickException("The benchmark needs chromium on the PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_FLAGS)
        say(f"{Path(program).name} {browser.version}, on {os.cpu_count()} cores with the server")
        first, port = await _visitor(browser, "alone", Tally()), free_port()
        began = time.monotonic()
        with _app(graph, port, store.path) as server:
            await _alone(first, server, port, began, [next(questions) for _ in range(alone)])
            if visitors:
                tally = Tally()
                room = [await _joined(browser, port, n, tally) for n in range(1, visitors + 1)]
                await _together(room, server, questions, every, seconds)
                _report_losses(tally, store)


@contextmanager
def _app(graph: str, port: int, db: Path) -> Iterator[psutil.Process]:
    command = [sys.executable, "-m", "askgraph", "serve", "--graph", graph, "--port", str(port)]
    settings = {"ASKGRAPH_DB": str(db), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL) as server:
        try:
            yield psutil.Process(server.pid)
        finally:
            server.kill()


async def _visitor(browser: Browser, name: str, tally: Tally) -> Visitor:
    page = await browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(_PATIENCE_MS)
    return Visitor(page, name, tally)


async def _joined(browser: Browser, port: int, number: int, tally: Tally) -> Visitor:
    visitor = await _visitor(browser, f"visitor {number}", tally)
    await visitor.page.add_init_script(f"{{{UNPAINTED}}}")
    await visitor.open(f"http://{_ROOM}:{port}")
    await visitor.join()
    return visitor


async def _alone(
    visitor: Visitor, server: psutil.Process, port: int, began: float, questions: Sequence[str]
) -> None:
    while not any(c.status == psutil.CONN_LISTEN for c in server.net_connections()):
        if server.status() == psutil.STATUS_ZOMBIE:
            raise click.ClickException("The app did not start.")
        await asyncio.sleep(0.05)
    await visitor.open(f"http://127.0.0.1:{port}")
    await visitor.page.wait_for_selector(QUESTION_BOX)
    say(f"Start to first page: {time.monotonic() - began:.1f} s")
    for question in questions:
        await asyncio.sleep(0.5)
        await visitor.ask(question)
    await visitor.page.close()
    _report_times("Alone", visitor.tally)


async def _together(
    room: Sequence[Visitor],
    server: psutil.Process,
    questions: Iterator[str],
    every: float,
    seconds: float,
) -> None:
    before = _processor_seconds(server)
    psutil.cpu_percent()
    asking = asyncio.gather(*(visitor.keep_asking(questions, every, seconds) for visitor in room))
    memory = [_megabytes(server)]
    for _ in range(_MEMORY_SAMPLES):
        await asyncio.sleep(seconds / _MEMORY_SAMPLES)
        memory.append(_megabytes(server))
    await asking
    tally = room[0].tally
    served, driven = 1000 * (_processor_seconds(server) - before) / len(tally.to_answer)
    _report_times(f"{len(room)} visitors for {seconds:g} s", tally)
    say(f"  The timetable had {len(room) * seconds / every:,.0f} questions")
    say(f"  Processor time a question, in ms: server {served:.0f}, browsers {driven:.0f}")
    say(f"  The machine was {psutil.cpu_percent():.0f}% busy")
    levels = " ".join(f"{level:,.0f}" for level in memory)
    say(f"  Server's memory every {seconds / _MEMORY_SAMPLES:g} s, in MB: {levels}")


def _report_times(title: str, tally: Tally) -> None:
    say(f"{title}: {len(tally.to_answer):,} questions, {len(tally.errors)} errors")
    for name, times in (("answer", tally.to_answer), ("whole page", tally.to_whole_page)):
        median, high, most = np.percentile(times or [np.nan], [50, 95, 100])
        say(f"  Enter to {name}, in ms: median {median:,.0f}, p95 {high:,.0f}, most {most:,.0f}")
    for error in tally.errors[:10]:
        say(f"  Error: {error}")


def _report_losses(tally: Tally, store: FeedbackStore) -> None:
    kept = Counter((c.author, c.question) for c in store.corrections() if c.state == "pending")
    lost = Counter(tally.acknowledged) - kept
    say(f"  Corrections: {len(tally.acknowledged)} saved, {lost.total()} lost")


def _megabytes(server: psutil.Process) -> float:
    """Resident, with the child processes that run typed queries."""
    resident = 0
    for process in (server, *server.children()):
        with suppress(psutil.NoSuchProcess):
            resident += process.memory_info().rss
    return resident / 1e6


def _processor_seconds(server: psutil.Process) -> NDArray[np.float64]:
    """Of the server with its children, and of the browsers with their driver."""
    spent, serving = np.zeros(2), (server, *server.children())
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            spent[int(process not in serving)] += sum(process.cpu_times()[:2])
    return spent


if __name__ == "__main__":
    main()
