"""Translation, step by step."""

from collections.abc import Sequence

import streamlit as st

from askgraph.parsers.translate.parser import Option, Trace, TranslateParser
from askgraph.pipeline import Pipeline
from demo.cells import preview
from demo.lessons.lesson import Check, Lesson, Report, answered, linked, question_form
from demo.markup import heading, label, meter, muted, notice, show, table, tag

EXAMPLE = "Where was the director of Jaws born?"
HINTED = ("Who directed Japan?", "When did Tom Hanks die?")
_NOTATION = "[…] points at an entity. ^ goes backwards. p:, ps: and pq: reach a fact's details."
_REASONS = {"grammar": "✗ breaks the grammar", "graph": "✗ leads nowhere in the graph"}


def traces(pipeline: Pipeline, text: str) -> tuple[Trace, Trace]:
    """With the constraints, and without."""
    parser, question = pipeline.parsers["translate"], linked(pipeline, text)
    assert isinstance(parser, TranslateParser)
    view = pipeline.graph.view()
    return parser.trace(question, view, True), parser.trace(question, view, False)


def check(constrained: Trace, free: Trace) -> Check:
    if constrained.reading is None:
        return Check(False, "Even with the constraints it wrote no query. Name something known.")
    if constrained.tokens == free.tokens:
        return Check(False, "It writes the same either way: the network needed no help.")
    if free.reading is None:
        return Check(True, "Left alone, the network wrote something that is not a query at all.")
    return Check(True, "The constraints changed the query. Is the new one what you meant?")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    question, is_attempt = question_form("translating", EXAMPLE)
    answered(pipeline, question, "templates")  # Refuses an empty question, and counts the attempt.
    constrained, free = traces(pipeline, question)
    if is_attempt:
        report(check(constrained, free))
    is_on = st.toggle("Constraints", value=True, key="constraints")
    trace = constrained if is_on else free
    if not trace.steps:
        show(muted("The network wrote nothing: it needs an entity to point at."))
        return
    step = st.segmented_control(
        "The tokens that it wrote. Click one to see that step.",
        range(len(trace.steps)),
        format_func=lambda at: label(f"{at + 1}. {trace.tokens[at]}"),
        default=_most_telling(trace),
        required=True,
        key=f"step-{hash(tuple(trace.tokens))}",
    )
    _outcome(pipeline, question, trace)
    heading(f"Step {step + 1}: the network's likeliest tokens")
    show(table(map(_row, trace.steps[step])))
    show(muted(_NOTATION))


def _most_telling(trace: Trace) -> int:
    """The first step at which the network's favourite was not the one written."""
    return next((at for at, options in enumerate(trace.steps) if not options[0].is_chosen), 0)


def _row(option: Option) -> Sequence[str]:
    fate = tag("strong", "✓ written") if option.is_chosen else _REASONS.get(option.forbidden_by, "")
    return tag("code", option.token), meter(option.probability), fate


def _outcome(pipeline: Pipeline, question: str, trace: Trace) -> None:
    if trace.reading is None:
        notice("warning", "These tokens are not a query, so there is nothing to run.")
        return
    result = pipeline.show(question, trace.reading)
    outcome = result.message if result.status == "error" else preview(result)
    show(muted("Read as: "), trace.reading.text, " → ", tag("strong", outcome))


LESSON = Lesson(
    "translating",
    "Translation",
    "Translation, step by step",
    "A neural network can **translate** the question into a query, one token at a time. It points "
    "at linked entities, and never spells an id. **Constraints** strike out each token that would "
    "break the query's grammar, or follow an edge that the graph does not have.",
    "Step through the tokens. Then find a question that is translated **differently with the "
    "constraints off**.",
    f"Ask for a fact that the graph does not have. {' '.join(HINTED)}",
    _exercise,
)
