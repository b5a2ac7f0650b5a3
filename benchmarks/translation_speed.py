"""Times `translate` beside t5-small writing 30 tokens. Needs PyTorch and transformers."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from askgraph.cli.output import say_table
from askgraph.evaluation.questions import read_examples
from askgraph.pipeline import Pipeline
from benchmarks.suites import data_argument, dev_files

_MODEL, _TOKENS = "google-t5/t5-small", 30
_FILES = ("wd wwq", "wd simplequestions", "db lcquad1", "db qald9")
_EVERY = 10
"""t5-small gets one question in so many."""


@click.command()
@data_argument
def main(data: Path) -> None:
    """DATA is as for benchmarks.accuracy. `translate` is timed from question to answers."""
    tokenizer = AutoTokenizer.from_pretrained(_MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(_MODEL)

    def t5_seconds(question: str) -> float:
        began = time.perf_counter()
        inputs = tokenizer(question, return_tensors="pt")
        model.generate(**inputs, min_new_tokens=_TOKENS, max_new_tokens=_TOKENS)
        return time.perf_counter() - began

    rows = [("file", "translate ms", "t5-small ms", "times faster")]
    for graph, files in dev_files(data, _FILES):
        with TemporaryDirectory() as scratch:
            pipeline = Pipeline.open(graph, db=Path(scratch) / "no-corrections.db")
            for name, path in files.items():
                questions = [example.question for example in read_examples(path)]
                own = median(pipeline.ask(question, "translate").seconds for question in questions)
                t5 = median(map(t5_seconds, questions[::_EVERY]))
                rows.append((name, f"{own * 1000:.1f}", f"{t5 * 1000:.0f}", f"{t5 / own:.1f}"))
    say_table(rows)


if __name__ == "__main__":
    main()
