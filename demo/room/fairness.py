"""One person's way to the shared pipeline: their corrections, and their share of the machine."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Any

from askgraph.feedback.pending import VisitorMemory, VisitorStore
from askgraph.feedback.roster import Visitor
from askgraph.parsers.base import Reading
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from demo.room.rates import RateLimit

_PATIENCE_SECONDS = 15
_BUSY = "You have a question running in another tab. Ask again when it is answered."
questions = RateLimit(20, 10)
_turns: defaultdict[Visitor, Lock] = defaultdict(Lock)


class VisitorPipeline(Pipeline):
    """Works on one question of its visitor at a time, however many tabs they open.

    One is made for each run of a page, and all that the run asks counts as one question: a
    lesson that compares the parsers is no flood.
    """

    __slots__ = ("_is_counted", "_visitor", "feedback", "memory")

    def __init__(self, shared: Pipeline, visitor: Visitor) -> None:
        # All but the slots is the shared pipeline's, what it loads later included.
        self.__dict__ = shared.__dict__
        self.feedback = VisitorStore(shared.feedback, visitor.id)
        self.memory = VisitorMemory(shared.memory, visitor.id)
        self._visitor, self._is_counted = visitor, False

    def ask(self, question: str, *given: Any, **named: Any) -> Result:
        if not (self._is_counted or questions.allows(self._visitor)):
            limit = f"{questions.most} questions in {questions.seconds:g} seconds"
            return self._refused(question, f"That is more than {limit}. Wait a moment.")
        self._is_counted = True
        return self._in_turn(question, partial(super().ask, question, *given, **named))

    def show(self, question: str, reading: Reading) -> Result:
        return self._in_turn(question, partial(super().show, question, reading))

    def _in_turn(self, question: str, work: Callable[[], Result]) -> Result:
        turn = _turns[self._visitor]
        if not turn.acquire(timeout=_PATIENCE_SECONDS):
            return self._refused(question, _BUSY)
        try:
            return work()
        finally:
            turn.release()

    def _refused(self, question: str, why: str) -> Result:
        return Result(question, self.graph.name, "error", why)
