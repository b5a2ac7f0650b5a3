"""A finished run: its figures, its charts, and its misses."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

import streamlit as st
from pyoxigraph import NamedNode

from askgraph.evaluation.marks import Mark
from askgraph.evaluation.runs import Run
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.feedback.queue import Queue
from askgraph.pipeline import Pipeline
from demo.charts import display
from demo.evaluating.figures import calibration_figure, parsers_figure, removal_figure
from demo.evaluating.job import Job
from demo.failures import reported
from demo.markup import counted, cut, heading, is_web_address, muted, notice, show, table, tag
from demo.opening import is_live

_HEIGHT = 280
_MISSES_SHOWN, _ANSWERS_SHOWN = 100, 3


def results(pipeline: Pipeline, job: Job) -> None:
    if job.failure:
        notice("info" if job.stopping.is_set() else "error", job.failure)
    if not job.by_parser:
        return
    parser, run = next(iter(job.by_parser.items()))
    asked = f"{'the first ' * job.is_cut}{counted(len(run.marks), 'question')}"
    skipped = f", and {run.skipped:,} without answers to score" if run.skipped else ""
    show(tag("strong", job.plan.title), muted(f" · {asked}{skipped}"))
    _figures(job)
    _charts(job, parser, run)
    _misses(pipeline, job, parser, run)


def _figures(job: Job) -> None:
    header = ["Parser", "Hit@1", "95% interval", "Hit@5", "F1", "Median time"]
    rows = [
        [
            parser,
            tag("strong", f"{run.hit_at_1:.1%}"),
            "{:.1%} to {:.1%}".format(*run.interval),
            f"{run.hit_at_5:.1%}",
            f"{run.score.f1:.1%}",
            f"{run.median_seconds * 1000:.0f} ms",
            *([] if run.in_subgraph is None else [f"{run.in_subgraph:.1%}"]),
        ]
        for parser, run in job.by_parser.items()
    ]
    show(table(rows, [*header, "Answer in subgraph"][: len(rows[0])]))


def _charts(job: Job, parser: str, run: Run) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        heading("Parsers side by side")
        display(parsers_figure(job.by_parser), _HEIGHT, "Hit@1 and F1 of each parser")
    if run.calibration():
        with right:
            heading(f"Calibration of {parser}")
            display(calibration_figure(run), _HEIGHT, "Share right against confidence")
    if job.curves:
        heading(f"Hit@1 of {parser} as edges are removed")
        display(removal_figure(job.curves), _HEIGHT, "Hit@1 against edges removed")


def _misses(pipeline: Pipeline, job: Job, parser: str, run: Run) -> None:
    st.subheader(f"Misses of {parser}", anchor=False)
    if not run.misses:
        st.caption("There are none.")
    with st.container(horizontal=True):
        can_queue = bool(run.misses) and not job.has_subgraphs
        why_not = "Corrections belong to a graph, and these records bring their own."
        is_queueing = st.button(
            "Send them to the Correct queue",
            disabled=not can_queue,
            help=why_not if job.has_subgraphs else None,
        )
        st.download_button(
            "Download all results", lambda: _lines(job), "results.jsonl", on_click="ignore"
        )
    if is_queueing and can_queue:
        with reported():
            questions = (m.question for m in run.misses if len(m.question) <= LONGEST_QUESTION)
            added = Queue(pipeline.feedback, job.graph).add(questions)
            notice("good", f"Added {counted(added, 'new question')} to the queue.")
    for cause, marks in run.misses_by_cause().items():
        with st.expander(f"{cause} ({len(marks):,})"):
            shown = marks[:_MISSES_SHOWN]
            labels = {} if is_live(pipeline) else _labels(pipeline, shown)
            rows = (_row(mark, labels) for mark in shown)
            show(table(rows, ["Question", "Expected", "Got", "Read as"]))
            if len(marks) > _MISSES_SHOWN:
                st.caption(f"These are the first {_MISSES_SHOWN}. The download has them all.")


def _labels(pipeline: Pipeline, marks: Sequence[Mark]) -> dict[str, str]:
    """Of the expected answers that are IRIs."""
    terms = []
    for text in (text for mark in marks for text in mark.expected[:_ANSWERS_SHOWN]):
        with suppress(ValueError):
            terms += [NamedNode(text)] if is_web_address(text) else []
    return {term.value: label for term, (label, _) in pipeline.graph.view().captions(terms).items()}


def _row(mark: Mark, labels: Mapping[str, str]) -> list[str]:
    expected = [labels.get(text, text) for text in mark.expected]
    texts = (cut(mark.question, 200), _few(expected), _few(mark.answers))
    return [*texts, muted(mark.reading or mark.message)]


def _few(answers: Sequence[str]) -> str:
    shown = "; ".join(cut(answer, 60) for answer in answers[:_ANSWERS_SHOWN])
    return f"{shown}; …" if len(answers) > _ANSWERS_SHOWN else shown or "nothing"


def _lines(job: Job) -> str:
    runs = [(parser, "", run) for parser, run in job.by_parser.items()]
    runs += [(job.plan.parsers[0], name, r) for name, curve in job.curves.items() for r in curve]
    return "".join(
        json.dumps(
            {"parser": parser, "curve": curve, "drop_edges": run.drop_edges} | mark.to_json()
        )
        + "\n"
        for parser, curve, run in runs
        for mark in run.marks
    )
