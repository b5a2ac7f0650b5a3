"""A visitor for the load benchmark, who asks, and sometimes corrects."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.metadata import files
from pathlib import Path
from random import Random

from benchmarks.chromium import BrowserError, Tab

_CORRECTED_SHARE = 0.1
_PROBE = Path(__file__).with_name("room_probe.js").read_text()
_CHART_LIBRARIES = [
    f"/static/js/{file.name}"
    for file in files("streamlit") or ()
    if file.name.startswith(("PlotlyChart.", "GraphVizChart."))
]
_QUESTION_BOX, _NAME_BOX = ".st-key-question input", 'input[aria-label="Your name"]'


@dataclass
class Visitor:
    tab: Tab
    name: str
    to_answer: list[float] = field(default_factory=list)
    to_whole_page: list[float] = field(default_factory=list)
    """Milliseconds from Enter."""
    errors: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    """The questions whose corrections the page said were saved."""

    async def open(self, address: str, draws: bool = True, joins: bool = False) -> None:
        """Returns when the page has its question box."""
        await self.tab.open(address, _PROBE + f"spareDrawing({_CHART_LIBRARIES})" * (not draws))
        if not draws:
            await self.tab.minimise()
        if joins:
            await self.tab.run("select", _NAME_BOX)
            await self.tab.enter(self.name)
        await self.tab.run("select", _QUESTION_BOX)

    async def settle_in(self, questions: Iterable[str]) -> None:
        """Untimed: a browser's first answers load the rest of Streamlit's scripts."""
        for question in questions:
            await self.ask(question)
        self.to_answer, self.to_whole_page = [], []

    async def keep_asking(self, questions: Iterator[str], every: float, seconds: float) -> None:
        """On a fixed timetable from a random start, so that slow answers do not thin the load."""
        random, began = Random(self.name), time.monotonic()
        due = began + random.uniform(0, every)
        while max(due, time.monotonic()) < began + seconds:
            await asyncio.sleep(due - time.monotonic())
            due += every
            is_corrected, is_wrong = random.random() < _CORRECTED_SHARE, random.random() < 0.5
            await self.ask(next(questions), is_corrected, is_wrong)

    async def ask(self, question: str, is_corrected: bool = False, is_wrong: bool = False) -> None:
        try:
            await self.tab.run("select", _QUESTION_BOX)
            await self.tab.enter(question)
            answered, finished, failure = await self.tab.run("times")
            self.to_answer.append(answered)
            self.to_whole_page.append(finished)
            if failure:
                raise BrowserError(failure)
            if is_corrected:
                await (self._fix() if is_wrong else self._save("right"))
                self.corrected.append(question)
        except BrowserError as error:
            self.errors.append(f"{question}: {error}")

    async def _fix(self) -> None:
        """Takes the first other reading or, if there is none, says that there is no answer."""
        await self.tab.run("clickAndAwait", "fix", "unanswerable")
        has_choice = await self.tab.run("clickAndAwait", "choice-reading", "back")
        await self._save("save" if has_choice else "unanswerable")

    async def _save(self, button: str) -> None:
        if not await self.tab.run("clickAndAwait", button, "undo"):
            raise BrowserError(f"The page has no {button} button.")
