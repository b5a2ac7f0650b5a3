"""Runs an evaluation in the background, so that it outlasts a click or a reload."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from threading import Event, Lock, Thread

from askgraph.errors import AskgraphError
from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.examples import Example
from askgraph.evaluation.measuring import measure
from askgraph.evaluation.runs import Run
from askgraph.inference.reasoner import Inference
from askgraph.pipeline import Pipeline
from demo.evaluating.sources import Source

SHARES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25)
_CURVES: dict[str, Inference] = {"Without inference": "off", "Guessing at every gap": "always"}


@dataclass(frozen=True)
class Plan:
    title: str
    source: Source
    parsers: Sequence[str]
    """The first is the one whose misses and calibration are shown."""
    removes_edges: bool
    most: int


@dataclass
class Job:
    plan: Plan
    graph: str
    by_parser: dict[str, Run] = field(default_factory=dict)
    curves: dict[str, list[Run]] = field(default_factory=dict)
    has_subgraphs: bool = False
    is_cut: bool = False
    """Whether the file has more questions than were run."""
    done: int = 0
    total: int = 0
    failure: str = ""
    stopping: Event = field(default_factory=Event)
    finished: Event = field(default_factory=Event)

    def run(self, pipeline: Pipeline) -> None:
        try:
            self._measure_all(pipeline)
        except AskgraphError as error:
            self.failure = str(error)
        except Exception:
            logging.getLogger("askgraph").exception("Unexpected failure in an evaluation")
            self.failure = "Something went wrong in askgraph. Its terminal has the details."
        finally:
            self.finished.set()

    def _measure_all(self, pipeline: Pipeline) -> None:
        plan = self.plan
        examples = list(islice(plan.source(), plan.most + 1))
        self.is_cut, examples = len(examples) > plan.most, examples[: plan.most]
        self.has_subgraphs = any(example.subgraph is not None for example in examples)
        passes = len(plan.parsers) + plan.removes_edges * len(_CURVES) * len(SHARES)
        self.total = passes * len(examples)
        for parser in plan.parsers:
            (self.by_parser[parser],) = self._measure(Answerer(pipeline, parser), examples, ())
        for name, inference in _CURVES.items() if plan.removes_edges else ():
            answerer = Answerer(pipeline, plan.parsers[0], inference)
            self.curves[name] = self._measure(answerer, examples, SHARES)

    def _measure(
        self, answerer: Answerer, examples: list[Example], shares: Sequence[float]
    ) -> list[Run]:
        before = self.done

        def advance(questions: int) -> None:
            self.done = before + questions * (len(shares) or 1)
            if self.stopping.is_set():
                raise AskgraphError("The run was stopped.")

        return measure(answerer, examples, shares, after=advance)


_jobs: dict[str, Job] = {}
_lock = Lock()


def latest(graph: str) -> Job | None:
    """The one that is running, on whichever graph, or else this graph's last."""
    with _lock:
        return _running() or _jobs.get(graph)


def start(pipeline: Pipeline, plan: Plan) -> None:
    """One at a time, so that the app goes on answering."""
    with _lock:
        if not _running():
            job = _jobs[pipeline.graph.name] = Job(plan, pipeline.graph.name)
            Thread(target=job.run, args=(pipeline,), daemon=True).start()


def _running() -> Job | None:
    return next((job for job in _jobs.values() if not job.finished.is_set()), None)
