"""Makes corrections: checks them, derives their templates, tries them, and saves them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from askgraph.errors import AskgraphError
from askgraph.feedback.deriving import derive
from askgraph.feedback.keys import check_question, question_key
from askgraph.feedback.memory import may_bear_on
from askgraph.feedback.records import Correction, Mark
from askgraph.feedback.template import Template
from askgraph.parsers.base import Reading
from askgraph.pipeline import Pipeline
from askgraph.query.checking import check_query
from askgraph.repair.trials import variations
from askgraph.result import Result

_TRIALS = 3


@dataclass(frozen=True)
class Preview:
    """What saving a correction would teach."""

    template: Template
    trials: tuple[Result, ...]
    """The template run on other entities or values; each has its own `question`."""
    conflicts: tuple[Correction, ...]
    """Earlier corrections that it disagrees with, and would overrule."""


class Teacher:
    """The `draft_` methods save nothing: pass a draft to `preview`, `save` or `Queue.finish`.

    teacher = Teacher(Pipeline.open("sample"))
    teacher.teach("Who found Pluto?", "SELECT ?x { wd:Q339 wdt:P61 ?x }", author="me")
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.graph, self.store = pipeline, pipeline.graph, pipeline.feedback

    def try_query(self, question: str, sparql: str) -> Result:
        """Check and run typed SPARQL. The result has its prefixes, and a label for each id.

        Raises `QueryError`, with a line and a column, if the query is refused, and
        `AskgraphError` if it fails or is stopped.
        """
        return self._run(question, check_query(sparql, self.graph.dialect))

    def _run(self, question: str, sparql: str) -> Result:
        result = self.pipeline.show(question, Reading(sparql, "the query as typed", 1.0, "typed"))
        if result.status == "error":
            raise AskgraphError(result.message)
        return result

    def teach(self, question: str, sparql: str, author: str = "") -> Correction:
        """Save the right query for a question. To edit a template, teach its question again."""
        return self.save(self.draft_fix(question, sparql, author))

    def draft_fix(
        self, question: str, sparql: str, author: str = "", marks: Sequence[Mark] = ()
    ) -> Correction:
        """`marks` are the spans that the person chose entities for. Raises as `try_query` does."""
        draft = self.draft(
            Correction(self.graph.name, question, "fixed", sparql, author, None, tuple(marks))
        )
        return replace(draft, answers=_answers(self._run(question, draft.sparql)))

    def draft_confirmation(self, result: Result, author: str = "") -> Correction:
        """ "Right". For a result without a reading, it means that there is no answer."""
        if result.reading is None:
            return self.draft_unanswerable(result.question, author)
        correction = Correction(
            self.graph.name, result.question, "confirmed", result.sparql, author, _answers(result)
        )
        if taught := result.reading.taught:
            correction = replace(correction, confirms=taught.correction)
            if taught.how in ("same question", "same wording"):
                return correction  # The template that it would teach is there already.
        return self.draft(correction)

    def draft_rejection(self, result: Result, author: str = "") -> Correction:
        """ "Wrong", without a fix: this reading is not put first for this question again."""
        return self.draft(
            Correction(self.graph.name, result.question, "rejected", result.sparql, author)
        )

    def draft_unanswerable(self, question: str, author: str = "") -> Correction:
        """ "Can't be answered": the question gets no answer from now on, and exports as such."""
        return self.draft(Correction(self.graph.name, question, "unanswerable", "", author, ()))

    def draft(self, correction: Correction) -> Correction:
        """Check any correction and derive its template, without running its query."""
        question = correction.question
        check_question(question)
        if correction.verdict in ("rejected", "unanswerable"):
            return correction
        sparql = check_query(correction.sparql, self.graph.dialect)
        view = self.graph.view()
        # Without the taught names, so that no template rests on another correction.
        linked = self.pipeline.linker.link(question, view)
        template = derive(linked, sparql, view, correction.marks)
        return replace(correction, sparql=sparql, template=template)

    def preview(self, draft: Correction) -> Preview:
        """The template of a fix or a confirmation, tried on up to three other entities."""
        template = draft.template or self.draft(draft).template
        if template is None:
            raise AskgraphError("Only a fix or a confirmation teaches a template.")
        tried: list[Result] = []
        with suppress(AskgraphError):  # A trial that fails is no reason not to save.
            for question, sparql in islice(variations(template, self.graph.view()), 2 * _TRIALS):
                tried.append(self._run(question, sparql))
                if sum(bool(result.rows) for result in tried) == _TRIALS:
                    break
        trials = sorted(tried, key=lambda result: not result.rows)[:_TRIALS]
        return Preview(
            template, tuple(trials), tuple(self.store.disagreeing(draft.graph, template))
        )

    def save(self, draft: Correction) -> Correction:
        """It is on disk when this returns, and applies from the next question, in any process."""
        return self.store.add(draft)

    def changed_by(self, correction: Correction, questions: Iterable[str]) -> list[str]:
        """Those of the other questions whose answers this saved correction has changed."""
        ask, own = self.pipeline.ask, question_key(correction.question)
        changed = []
        for question in questions:
            if question_key(question) != own and may_bear_on(correction, question):
                result = ask(question)
                taught = result.reading and result.reading.taught
                is_its_doing = taught and taught.correction == correction.id
                if is_its_doing and _differ(result, ask(question, without=correction.id)):
                    changed.append(question)
        return changed

    def derive_again(self) -> int:
        """Make this graph's templates anew from its corrections, and say how many there are."""
        derived = [
            (correction.id, template)
            for correction in self.store.corrections(self.graph.name)
            if correction.template and (template := self.draft(correction).template)
        ]
        self.store.replace_templates(derived)
        return len(derived)


def _differ(one: Result, other: Result) -> bool:
    return {answer.value for answer in one.answers} != {answer.value for answer in other.answers}


def _answers(result: Result) -> tuple[str, ...] | None:
    return tuple(answer.value for answer in result.answers) if result.complete else None
