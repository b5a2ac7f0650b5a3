"""Prints what one correction teaches, what it breaks, and what it costs."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import click

from askgraph.cli.output import say, say_table
from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example, read_examples
from askgraph.evaluation.report import Report, evaluate
from askgraph.feedback.records import Correction
from askgraph.pipeline import Pipeline
from askgraph.progress import progress
from askgraph.repair.teaching import Teacher

_PARTS = ("teach", "same_wording", "reworded", "look_alike")
_OTHERS = "wwq-dev"


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--graph", default="wd", help="The Wikidata slice, as loaded by `askgraph load`.")
@click.option("--half", type=click.Choice(["first", "second"]), help="Only every other group.")
@click.option("--templates", default=0, help="Also time answers with this many templates.")
@click.option("--misses", is_flag=True, help="List what is missed or made worse.")
def main(data: Path, graph: str, half: str | None, templates: int, misses: bool) -> None:
    """DATA holds wikidata/corrections-dev.json and wikidata/questions/."""
    groups = json.loads((data / "wikidata/corrections-dev.json").read_bytes())["groups"]
    groups = groups if half is None else groups[half == "second" :: 2]
    questions = data / "wikidata/questions"
    with TemporaryDirectory() as name:
        folder = Path(name)
        sets = {part: _examples(groups, part, folder) for part in _PARTS}
        sets[_OTHERS] = read_examples(questions / f"{_OTHERS}.json.gz")
        teacher = Teacher(Pipeline.open(graph, db=folder / "feedback.db"))
        teacher.store.prepare()
        _measure_learning(teacher, sets, misses)
        if templates:
            training = read_examples(questions / "wwq-train.json.gz")
            training += read_examples(questions / "simplequestions-train.json.gz")
            _measure_scale(teacher, training, templates, sets[_OTHERS], folder / "none.db")


def _examples(groups: Sequence[dict[str, Any]], part: str, folder: Path) -> list[Example]:
    records = [q for group in groups for q in ([group[part]] if part == "teach" else group[part])]
    path = folder / f"{part}.json"
    path.write_text(json.dumps({"questions": records}))
    return read_examples(path)


def _measure_learning(teacher: Teacher, sets: dict[str, list[Example]], misses: bool) -> None:
    def reports() -> dict[str, Report]:
        return {name: evaluate(teacher.pipeline.ask, examples) for name, examples in sets.items()}

    before, seconds, saved = reports(), [], []
    for example in sets["teach"]:
        began = perf_counter()
        saved.append(teacher.teach(example.question, example.sparql or ""))
        seconds.append(perf_counter() - began)
    after = reports()
    for correction in saved:
        teacher.store.undo(correction.id)
    undone = reports()

    rows = [("Questions", "Number", "F1 before", "F1 after", "Sure and wrong", "Same after undo")]
    for name, report in after.items():
        sure = (
            sum(o.result.status == "answered" and o.score.f1 < 0.5 for o in r.outcomes)
            for r in (before[name], report)
        )
        same = sum(
            one.result.to_json() | {"seconds": 0} == other.result.to_json() | {"seconds": 0}
            for one, other in zip(before[name].outcomes, undone[name].outcomes, strict=True)
        )
        scores = [f"{100 * r.score.f1:.1f}" for r in (before[name], report)]
        rows.append(
            (
                name,
                str(len(report.outcomes)),
                scores[0],
                scores[1],
                "{} then {}".format(*sure),
                str(same),
            )
        )
    say_table(rows)
    say(f"Saving: median {1000 * median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms")
    for name in sets if misses else ():
        _show_misses(name, before[name], after[name])


def _show_misses(name: str, before: Report, after: Report) -> None:
    for old, new in zip(before.outcomes, after.outcomes, strict=True):
        if new.score.f1 < (old.score.f1 if name in ("look_alike", _OTHERS) else 1):
            reading = new.result.reading
            say(f"{name}: {new.example.question} (F1 {old.score.f1:.2f} then {new.score.f1:.2f})")
            say(f"  {f'{reading.text}; {reading.taught}' if reading else new.result.message}")


def _measure_scale(
    teacher: Teacher, training: Sequence[Example], count: int, asked: Sequence[Example], empty: Path
) -> None:
    drafts: list[Correction] = []
    for example in progress(training, "Deriving"):
        if len(drafts) == count:
            break
        correction = Correction(teacher.graph.name, example.question, "fixed", example.sparql or "")
        with suppress(AskgraphError):  # A few published queries are not valid SPARQL.
            drafts.append(teacher.draft(correction))
    teacher.store.add_missing(drafts)
    pipelines = Pipeline(teacher.graph, empty), teacher.pipeline
    # Each question is asked of both in turn, so that other load slows both alike.
    timed: tuple[list[float], list[float]] = ([], [])
    scores = [100 * evaluate(pipeline.ask, asked).score.f1 for pipeline in pipelines]
    say(f"F1 on {_OTHERS}: {scores[0]:.1f} with no templates, {scores[1]:.1f} with them")
    for example in asked:
        for pipeline, seconds in zip(pipelines, timed, strict=True):
            began = perf_counter()
            pipeline.ask(example.question)
            seconds.append(perf_counter() - began)
    none, many = (1000 * median(seconds) for seconds in timed)
    say(
        f"Median answer: {none:.1f} ms with no templates, "
        f"{many:.1f} ms with {len(drafts):,} ({many / none:.2f} times)"
    )
    began = perf_counter()
    teacher.teach(training[0].question, training[0].sparql or "")
    say(f"Saving one more: {1000 * (perf_counter() - began):.0f} ms")


if __name__ == "__main__":
    main()
