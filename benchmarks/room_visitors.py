"""A visitor for the load benchmark: one Chromium profile, with its own cookies and connection."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from playwright.async_api import Error, Page

CORRECTED_SHARE = 0.1
# The clock runs in the page, from the key's own time stamp. The buttons under an answer are sent
# after it and are new for each question, so they show that it has arrived.
_PROBE = """
const keyOf = selector => document.querySelector(selector)?.className.match(/st-key-\\S+/)[0]
const isIdle = () => document.querySelector('[data-test-script-state="notRunning"]')
const failure = () => document.querySelector(
  '.ag-error:not([data-stale="true"] *), [data-testid="stException"]')?.textContent
const until = test => new Promise((resolve, reject) => {
  const observer = new MutationObserver(() => check())
  const timer = setTimeout(() => { observer.disconnect(); reject(Error('No reply.')) }, 60000)
  const check = () => {
    if (test()) { observer.disconnect(); clearTimeout(timer); resolve(performance.now()) }
  }
  const attributeFilter = ['class', 'data-test-script-state']
  observer.observe(document, {childList: true, subtree: true, attributeFilter})
  check()
})
addEventListener('keydown', event => {
  if (event.key != 'Enter') return
  const right = '[class*="st-key-right-"]', before = keyOf(right), old = failure()
  window.timed = (async () => {
    const answered = await until(() => (keyOf(right) ?? before) != before
      || failure() && failure() != old)
    const finished = await until(isIdle)
    return [answered - event.timeStamp, finished - event.timeStamp, failure() ?? '']
  })()
  window.timed.catch(() => {})
}, true)
window.selectQuestion = () => {
  const box = document.querySelector('.st-key-question input')
  box.focus({preventScroll: true})
  box.select()
}
window.clickThen = async (button, expected) => {
  const target = document.querySelector(`${button} button:enabled`)
  if (!target) return false
  target.click()
  await until(() => isIdle() && (document.querySelector(expected) || failure()))
  if (failure()) throw Error(failure())
  return true
}
"""
UNPAINTED = """
const sheet = new CSSStyleSheet()
sheet.replaceSync('html {opacity: 0} * {animation: none !important; transition: none !important}')
document.adoptedStyleSheets.push(sheet)
"""
"""Leaves a page laid out but not painted, which is work for each visitor's own device."""
QUESTION_BOX = ".st-key-question input"


@dataclass
class Tally:
    to_answer: list[float] = field(default_factory=list)
    to_whole_page: list[float] = field(default_factory=list)
    """Milliseconds from Enter."""
    errors: list[str] = field(default_factory=list)
    acknowledged: list[tuple[str, str]] = field(default_factory=list)
    """The author and the question of each correction that the page said was saved."""


class Visitor:
    def __init__(self, page: Page, name: str, tally: Tally) -> None:
        self.page, self.name, self.tally = page, name, tally
        self._random = Random(name)

    async def open(self, address: str) -> None:
        await self.page.add_init_script(f"{{{_PROBE}}}")
        await self.page.goto(address)

    async def join(self) -> None:
        await self.page.get_by_role("textbox", name="Your name").fill(self.name)
        await self.page.get_by_role("button", name="Join").click()
        await self.page.wait_for_selector(QUESTION_BOX)

    async def keep_asking(self, questions: Iterator[str], every: float, seconds: float) -> None:
        """On a fixed timetable from a random start, so that slow answers do not thin the load."""
        began = time.monotonic()
        due = began + self._random.uniform(0, every)
        while max(due, time.monotonic()) < began + seconds:
            await asyncio.sleep(due - time.monotonic())
            due += every
            await self.ask(next(questions), self._random.random() < CORRECTED_SHARE)

    async def ask(self, question: str, is_corrected: bool = False) -> None:
        try:
            await self.page.evaluate("selectQuestion()")
            await self.page.keyboard.insert_text(question)
            await self.page.keyboard.press("Enter")
            answered, finished, failure = await self.page.evaluate("timed")
            self.tally.to_answer.append(answered)
            self.tally.to_whole_page.append(finished)
            if failure:
                self.tally.errors.append(f"{question}: {failure}")
            elif is_corrected:
                await (self._fix() if self._random.random() < 0.5 else self._confirm())
                self.tally.acknowledged.append((self.name, question))
        except Error as error:
            self.tally.errors.append(f"{question}: {error.message.splitlines()[0]}")

    async def _confirm(self) -> None:
        await self._save("right")

    async def _fix(self) -> None:
        """Takes the first other reading or, if there is none, says that there is no answer."""
        await self._click("fix", "unanswerable")
        has_choice = await self._click("choice-reading", "back")
        await self._save("save" if has_choice else "unanswerable")

    async def _save(self, button: str) -> None:
        if not await self._click(button, "undo"):
            raise Error(f"The page has no {button} button.")

    async def _click(self, button: str, expected: str) -> bool:
        """Both are the starts of widgets' keys. False if there is no such button."""
        selectors = [f'[class*="st-key-{key}-"]' for key in (button, expected)]
        return bool(await self.page.evaluate("given => clickThen(...given)", selectors))
