"""Times `translate` beside t5-small writing 30 tokens."""

import subprocess
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from askgraph.cli.output import say_table
from askgraph.evaluation.questions import read_questions
from askgraph.pipeline import Pipeline
from benchmarks.suites import data_argument, dev_files

_FILES = ("wd wwq", "wd simplequestions", "db lcquad1", "db qald9")
_T5_QUESTIONS = 11


@click.command()
@data_argument
@click.argument("python")
def main(data: Path, python: str) -> None:
    """DATA is as for benchmarks.accuracy, and PYTHON has PyTorch and transformers installed.

    `translate` is timed from the question to its answers.
    """
    t5_command = [python, str(Path(__file__).with_name("t5_timing.py"))]
    rows = [("file", "translate ms", "t5-small ms", "times faster")]
    for graph, files in dev_files(data, _FILES):
        with TemporaryDirectory() as scratch:
            pipeline = Pipeline.open(graph, db=Path(scratch) / "no-corrections.db")
            for name, path in files.items():
                questions = read_questions(path)
                own = median(pipeline.ask(question, "translate").seconds for question in questions)
                lines = "\n".join(questions[:_T5_QUESTIONS])
                t5 = float(subprocess.check_output(t5_command, input=lines, text=True))
                rows.append((name, f"{own * 1000:.1f}", f"{t5 * 1000:.0f}", f"{t5 / own:.1f}"))
    say_table(rows)


if __name__ == "__main__":
    main()
