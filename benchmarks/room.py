"""Prints how quickly the app answers one person, and a room full of real browsers."""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import psutil
from numpy.typing import NDArray

from askgraph.cli.output import say
from askgraph.evaluation.questions import read_questions
from askgraph.feedback.pending import pending
from askgraph.feedback.store import FeedbackStore
from benchmarks.chromium import chromium
from benchmarks.room_visitors import Visitor
from benchmarks.servers import free_port

# A name that is not local puts the app in shared mode, while it listens on loopback only.
_ROOM = "room.test"
_NAMES = f"--host-resolver-rules=MAP {_ROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_WINDOW = 1280, 800
_MEMORY_SAMPLES = 10
_UNTIMED = 2


@dataclass(frozen=True)
class Plan:
    graph: str
    visitors: int
    seconds: float
    every: float
    drawing: int
    alone: int


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--graph", default="wd", help="The Wikidata slice, as loaded by `askgraph load`.")
@click.option("--visitors", default=30, help="How many are in the room.")
@click.option("--seconds", default=300.0, help="How long they ask.")
@click.option("--every", default=5.0, help="Seconds between each one's questions.")
@click.option("--drawing", default=1, help="How many of them paint their pages and charts.")
@click.option("--alone", default=40, help="Questions that one person asks first.")
def main(data: Path, **options: Any) -> None:
    """DATA holds wikidata/questions/. Corrections go to a feedback.db that is thrown away."""
    files = (data / "wikidata/questions").glob("*-dev.json*")
    questions = sorted({" ".join(q.split()) for file in files for q in read_questions(file)})
    if not questions:
        raise click.ClickException(f"{data} has no wikidata/questions/*-dev.json.")
    Random(0).shuffle(questions)
    with TemporaryDirectory() as folder:
        store = FeedbackStore(Path(folder, "feedback.db"))
        asyncio.run(_measure(Plan(**options), cycle(questions), store))


async def _measure(plan: Plan, questions: Iterator[str], store: FeedbackStore) -> None:
    async with chromium([_NAMES]) as browser:
        product = (await browser.call("Browser.getVersion"))["product"]
        say(f"{product} and the server share {os.cpu_count()} cores")
        first, port = Visitor(await browser.new_tab(*_WINDOW), "alone"), free_port()
        began = time.monotonic()
        with _app(plan.graph, port, store.path) as server:
            await _until_listening(server)
            await first.open(f"http://127.0.0.1:{port}")
            say(f"Start to first page: {time.monotonic() - began:.1f} s")
            for question in islice(questions, plan.alone):
                await asyncio.sleep(1)
                await first.ask(question)
            await first.tab.call("Page.close")
            _report_times("Alone", [first])
            room = []
            for number in range(plan.visitors):
                room.append(Visitor(await browser.new_tab(*_WINDOW), f"visitor {number + 1}"))
                await room[-1].open(f"http://{_ROOM}:{port}", number < plan.drawing, joins=True)
                await room[-1].settle_in(islice(questions, _UNTIMED))
            if room:
                await _together(plan, room, server, questions)
                _report_losses(room, store)


@contextmanager
def _app(graph: str, port: int, db: Path) -> Iterator[psutil.Process]:
    command = [sys.executable, "-m", "askgraph", "serve", "--graph", graph, "--port", str(port)]
    settings = {"ASKGRAPH_DB": str(db), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL) as server:
        try:
            yield psutil.Process(server.pid)
        finally:
            server.kill()


async def _until_listening(server: psutil.Process) -> None:
    while not any(c.status == psutil.CONN_LISTEN for c in server.net_connections()):
        await asyncio.sleep(0.05)
        if server.status() == psutil.STATUS_ZOMBIE:
            raise click.ClickException("The app did not start.")


async def _together(
    plan: Plan, room: Sequence[Visitor], server: psutil.Process, questions: Iterator[str]
) -> None:
    before, memory = _processor_seconds(server), [_megabytes(server)]
    psutil.cpu_percent()
    asking = asyncio.gather(*(v.keep_asking(questions, plan.every, plan.seconds) for v in room))
    for _ in range(_MEMORY_SAMPLES):
        await asyncio.sleep(plan.seconds / _MEMORY_SAMPLES)
        memory.append(_megabytes(server))
    await asking
    asked = sum(len(visitor.to_answer) for visitor in room)
    served, driven = 1000 * (_processor_seconds(server) - before) / asked
    if 0 < plan.drawing < len(room):
        _report_times("Visitors who draw", room[: plan.drawing])
    _report_times(f"All {len(room)} visitors for {plan.seconds:g} s", room)
    say(f"  The timetable had {len(room) * plan.seconds / plan.every:,.0f} questions")
    say(f"  Processor time a question, in ms: server {served:.0f}, browsers {driven:.0f}")
    say(f"  The machine was {psutil.cpu_percent():.0f}% busy")
    levels = " ".join(f"{level:,.0f}" for level in memory)
    say(f"  Server's memory every {plan.seconds / _MEMORY_SAMPLES:g} s, in MB: {levels}")


def _report_times(title: str, visitors: Sequence[Visitor]) -> None:
    errors = [error for visitor in visitors for error in visitor.errors]
    to_answer = [ms for visitor in visitors for ms in visitor.to_answer]
    to_whole_page = [ms for visitor in visitors for ms in visitor.to_whole_page]
    say(f"{title}: {len(to_answer):,} questions, {len(errors)} errors")
    for name, times in (("answer", to_answer), ("whole page", to_whole_page)) if to_answer else ():
        median, high, most = np.percentile(times, [50, 95, 100])
        say(f"  Enter to {name}, in ms: median {median:,.0f}, p95 {high:,.0f}, most {most:,.0f}")
    for error in errors[:10]:
        say(f"  Error: {error}")


def _report_losses(room: Sequence[Visitor], store: FeedbackStore) -> None:
    saved = Counter((visitor.name, question) for visitor in room for question in visitor.corrected)
    lost = saved - Counter((c.author, c.question) for c in pending(store))
    say(f"  Corrections: {saved.total()} saved, {lost.total()} lost")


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
