"""What one browser tab remembers from one run of a page to the next.

Streamlit may abandon a run at any of its own calls, reads of its session state included. So the
state is kept in plain objects, and a step that writes to feedback.db changes them with no such
call in between: it then happens once, however often the page is run.
"""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from askgraph import settings
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from askgraph.repair.drafts import Draft
from askgraph.repair.log import QuestionLog
from askgraph.repair.teaching import Teacher
from askgraph.result import Result


@dataclass
class Case:
    """A question on the screen."""

    asked: Result
    """What askgraph answered by itself."""
    shown: Result
    """That, or the reading that the user chose in its place."""
    draft: Draft | None = None
    """The repair, while it is open."""
    rivals: Draft | None = None
    """Remembers the previews of "Did you mean"."""
    saved: Correction | None = None
    key: str = field(default_factory=lambda: uuid4().hex)
    """Part of its widgets' keys, so that a late click cannot land on the next question."""

    @classmethod
    def ask(cls, pipeline: Pipeline, question: str, parser: str = "auto") -> "Case":
        result = pipeline.ask(question, parser)
        QuestionLog(pipeline.feedback).record(result)
        return cls(result, result)


@dataclass
class Visit:
    _graph: str = field(default_factory=lambda: settings.default_graph().lower())
    author: str = ""
    waiting: str | None = None
    """A question for the Ask page to ask, once its graph is ready."""
    on_ask_page: Case | None = None
    in_queue: tuple[int, Case] | None = None
    """The id of the annotator's queue item, and its question."""
    in_editor: tuple[int, Case] | None = None
    """The id of the correction whose template is being edited, and its question."""
    inspected: int | None = None
    news: dict[str, str] = field(default_factory=dict)
    """What the latest action did, by the panel that says so."""
    results: dict[int, Result] = field(default_factory=dict)

    @property
    def graph(self) -> str:
        return self._graph

    @graph.setter
    def graph(self, name: str) -> None:
        if name != self._graph:  # What was on the screen belongs to the other graph.
            vars(self).update(vars(Visit(name, self.author, self.waiting)))

    def result_of(self, pipeline: Pipeline, correction: Correction) -> Result:
        """What a saved correction's query gives. It is run once."""
        if correction.id not in self.results:
            result = Teacher(pipeline).try_query(correction.question, correction.sparql)
            self.results[correction.id] = result
        return self.results[correction.id]


def current_visit() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return visit
