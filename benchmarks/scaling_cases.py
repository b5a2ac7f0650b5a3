"""What the growth benchmark times. A case makes its input of a size, and returns the timed step."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

from askgraph import settings
from askgraph.cli import main as askgraph
from benchmarks import scaling_inputs as inputs
from demo.evaluating.job import latest

Step = Callable[[], object]
_numbers = count()


class Case(NamedTuple):
    name: str
    grows: str
    small: int
    large: int
    """The third size is ten times this."""
    prepare: Callable[[int], Step]


def _use_database(source: Path | None = None) -> None:
    """A new one for each step, so that none finds what another saved or cached."""
    path = inputs.scratch(f"feedback-{next(_numbers)}.db")
    if source:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(path)) as new:
            old.backup(new)
    os.environ["ASKGRAPH_DB"] = str(path)


def _command(*words: object, graph: str = "", db: Path | None = None, typed: str = "") -> Step:
    os.environ["ASKGRAPH_GRAPH"] = graph or inputs.graph()
    _use_database(db)

    def run() -> None:
        result = CliRunner().invoke(askgraph, list(map(str, words)), typed, catch_exceptions=False)
        if result.exit_code:
            raise click.ClickException(result.output)

    return run


def _ask_for_many(answers: int) -> Step:
    graph, question = inputs.graph_with_answers(answers)
    return _command("ask", question, graph=graph)


def _ask_lines(lines: int) -> Step:
    typed = "\n".join(map(inputs.question, range(lines)))
    return _command("ask", "--file", "-", "--json", typed=typed)


def _generate(pairs: int, facts: int) -> Step:
    out = inputs.scratch(f"pairs-{next(_numbers)}.json")
    return _command("generate", "--count", pairs, "--out", out, graph=inputs.graph(facts))


def _teach(corrections: int) -> Step:
    sparql = inputs.director_query(inputs.film(0))
    db = inputs.database(corrections)
    return _command("teach", inputs.question(), "--sparql", sparql, db=db)


def _export(corrections: int) -> Step:
    out = inputs.scratch("export.json")
    return _command("corrections", "export", out, db=inputs.database(corrections))


def _list_graphs(graphs: int) -> Step:
    run, home = _command("graphs"), inputs.home_with_graphs(graphs)

    def list_there() -> None:
        with patch.dict(os.environ, ASKGRAPH_HOME=str(home)):
            run()

    return list_there


def _checked(app: AppTest) -> AppTest:
    """The app shows a failure as a notice, and a page that failed early would look fast."""
    shown = [*(e.value for e in app.exception), *(e.proto.body for e in app.get("html"))]
    if app.exception or any('role="alert"' in text for text in shown):
        raise click.ClickException(f"The page failed: {shown}")
    return app


def _page(name: str, graph: str = "", db: Path | None = None) -> AppTest:
    """Drawn once, as opening the graph is paid once for all visitors."""
    os.environ["ASKGRAPH_GRAPH"] = graph or inputs.graph()
    _use_database(db)
    app = AppTest.from_file(settings.app_folder() / "demo" / "app.py", default_timeout=300)
    app.session_state["author"] = "benchmark"
    return _checked(app.run().switch_page(f"../pages/{name}.py").run())


def _redraw(app: AppTest) -> Step:
    return lambda: _checked(app.run())


def _click(app: AppTest, label: str) -> Step:
    next(button for button in app.button if button.label == label).click()
    return _redraw(app)


def _ask_page(graph: str, question: str, db: Path | None = None) -> Step:
    app = _page("ask", graph, db)
    app.text_input(key="question").input(question)
    return _click(app, "Ask")


def _review_tab(decisions: int) -> Step:
    app = _page("correct", db=inputs.review_database(decisions))
    app.session_state["correcting"] = "Review"
    app.run()
    app.session_state["correcting"] = "Review"  # AppTest does not keep a tab open.
    return _click(app, "Send back")


def _evaluate_page(questions: int) -> Step:
    app = _page("evaluate")
    app.radio[0].set_value("Upload a file").run()
    app.file_uploader[0].set_value(
        ("questions.csv", inputs.question_file(questions).read_bytes(), "text/csv")
    )
    app.number_input[0].set_value(questions).run()
    start = _click(app, "Run")

    def run() -> None:
        start()
        job = latest(inputs.graph())
        assert job
        job.finished.wait()
        _checked(app.run())

    return run


# fmt: off
CASES = (
    Case("load RDF", "facts", 1000, 10_000, lambda n: _command("load", "x", inputs.rdf_file(n))),
    Case("load CSV", "facts", 1000, 10_000,
         lambda n: _command("load", "x", inputs.triples_file(n))),
    Case("ask", "facts", 1000, 10_000,
         lambda n: _command("ask", inputs.question(), graph=inputs.graph(n))),
    Case("ask", "answers", 10, 1000, _ask_for_many),
    Case("ask", "corrections", 10, 200,
         lambda n: _command("ask", inputs.question(), db=inputs.database(n))),
    Case("ask --file -", "questions", 2, 20, _ask_lines),
    Case("eval", "questions", 2, 20, lambda n: _command("eval", inputs.question_file(n))),
    Case("eval --predictions", "records", 10, 2000,
         lambda n: _command("eval", "--predictions", inputs.predictions_file(n))),
    Case("generate", "pairs", 10, 100, lambda n: _generate(n, 10_000)),
    Case("generate", "facts", 1000, 10_000, lambda n: _generate(50, n)),
    Case("teach", "corrections", 10, 200, _teach),
    Case("corrections list", "corrections", 10, 200,
         lambda n: _command("corrections", "list", db=inputs.database(n))),
    Case("corrections import", "rows", 10, 200,
         lambda n: _command("corrections", "import", inputs.corrections_file(n))),
    Case("corrections export", "corrections", 10, 200, _export),
    Case("graphs", "graphs", 2, 100, _list_graphs),
    Case("Ask page", "facts", 1000, 10_000,
         lambda n: _ask_page(inputs.graph(n), inputs.question())),
    Case("Ask page", "answers", 10, 1000, lambda n: _ask_page(*inputs.graph_with_answers(n))),
    Case("Ask page", "corrections", 10, 200,
         lambda n: _ask_page(inputs.graph(), inputs.question(), inputs.database(n))),
    Case("Correct page, Accept", "queued", 30, 5000,
         lambda n: _click(_page("correct", db=inputs.queue_database(n)), "Accept")),
    Case("Correct page, Review", "decisions", 10, 200, _review_tab),
    Case("Templates page", "corrections", 10, 200,
         lambda n: _redraw(_page("templates", db=inputs.database(n)))),
    Case("Room page", "corrections", 10, 200,
         lambda n: _redraw(_page("room", db=inputs.database(n)))),
    Case("Room page, Approve", "pending", 10, 200,
         lambda n: _click(_page("room", db=inputs.database(n, "pending")), "Approve")),
    Case("Learn page", "corrections", 10, 200,
         lambda n: _redraw(_page("learn", db=inputs.database(n)))),
    Case("Evaluate page, Run", "questions", 2, 20, _evaluate_page),
)
# fmt: on
