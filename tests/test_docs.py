"""The manual: its examples run or, if they need a network, data or minutes, parse."""

import gzip
import json
import re
import shlex
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import click
import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.graphs.catalog import load_graph, remove_graph

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
SHELLS = ("sh", "bash", "shell")
ONLY_PARSED = ("serve", "train", "connect", "doctor", "prepare")
OFFLINE_GRAPHS = ("sample", "films")

FILMS = """
@prefix : <http://films.example/> .
:Heat a :Film ; :director :Michael_Mann ; :castMember :Al_Pacino, :Robert_De_Niro .
:Alien a :Film ; :director :Ridley_Scott ; :castMember :Sigourney_Weaver .
:Collateral a :Film ; :director :Michael_Mann ; :castMember :Tom_Cruise .
"""
QUESTIONS = "question,answers,sparql\n" + "".join(
    f"Who directed {film}?,{director},"
    f"SELECT ?x {{ <http://films.example/{film}> <http://films.example/director> ?x }}\n"
    for film, director in (("Heat", "Michael Mann"), ("Alien", "Ridley Scott"))
)
PREDICTION = {"id": "1", "prediction": ["Michael Mann"], "ground_truth": ["Michael Mann"]}
FILES = {
    "films.ttl": FILMS.encode(),
    "films.ttl.gz": gzip.compress(FILMS.encode()),
    "ratings.csv": b"Heat,rating,8.3\nAlien,rating,8.5\n",
    "questions.txt": b"Who directed Heat?\n",
    "predictions.jsonl": json.dumps(PREDICTION).encode(),
    **dict.fromkeys(("questions.csv", "train.csv", "test.csv"), QUESTIONS.encode()),
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text())


def commands(script):
    """The words of each command, without `uv run`, variables, comments and redirections."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;<>")
        lexer.whitespace_split = True
        words = []
        for word in [*lexer, ";"]:
            if word not in ("&&", "|", ";", "&", "<", ">", ">>"):
                words.append(word)
                continue
            while words and re.fullmatch(r"uv|run|--extra|train|[A-Z_]+=.*", words[0]):
                words.pop(0)
            yield words
            words = []


def parsed(command, words):
    """The context of the innermost command. Its files need not exist."""
    with patch.object(click.Path, "convert", lambda _, value, *__: Path(value)):
        context = command.make_context(command.name, list(words))
        while words and isinstance(command, click.Group) and not words[0].startswith("-"):
            name, command, words = command.resolve_command(context, list(words))
            context = command.make_context(name, list(words), context)
    return context


def can_run(context):
    inputs = [
        path
        for parameter in context.command.params
        if getattr(parameter.type, "exists", False) and (given := context.params[parameter.name])
        for path in (given if isinstance(given, tuple) else [given])
    ]
    return (
        context.command is not main
        and context.command.name not in ONLY_PARSED
        and (context.params.get("graph") or "sample") in OFFLINE_GRAPHS
        and all(path.exists() for path in inputs)
    )


def check_askgraph(words):
    """What it printed, if it could run."""
    context = parsed(main, words)
    if not can_run(context):
        return None
    if context.command.name == "eval" and not context.params["predictions"]:
        words = [*words, "--limit", "3"]
    if context.command.name == "generate":
        words = [*words, "--count", "10"]
    result = CliRunner().invoke(main, words, "Who directed Heat?\n", catch_exceptions=False)
    assert result.exit_code == 0, f"askgraph {shlex.join(words)}\n{result.output}"
    return result.output


def check_module(name, words):
    spec = find_spec(name)
    assert spec, f"There is no module {name}."
    if "@click.command" in Path(spec.origin).read_text():  # Others may need more packages.
        members = vars(import_module(name)).values()
        *_, command = (member for member in members if isinstance(member, click.Command))
        # A synopsis has [--optional parts], and CAPITALS for values, which no choice would take.
        words = [word.strip("[]") for word in words]
        context = click.Context(command)
        _, extra, _ = command.make_parser(context).parse_args(words)
        assert not extra, f"{name} does not take {extra}."


def check_shell(script):
    for words in commands(script):
        match words:
            case ["askgraph", *rest] | ["python", "-m", "askgraph", *rest]:
                printed = check_askgraph(rest)
                # A comment that starts with a capital is the answer.
                for answer in re.findall(rf'ask "{re.escape(words[-1])}" +# ([A-Z].*)', script):
                    assert printed is None or answer in printed
            case ["python", "-m", name, *rest]:
                check_module(name, rest)
            case ["pytest", *rest] | ["streamlit", "run", *rest]:
                assert all((ROOT / word).exists() for word in rest if "/" in word), words


def check_python(code, names, capsys):
    """A comment after a `print` is what it prints."""
    capsys.readouterr()
    exec(code, names)
    printed = capsys.readouterr().out
    for promised in re.findall(r"^print\(.*\)  # (.*)$", code, re.M):
        assert promised in printed


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the manual names, and no corrections yet."""
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "benchmarks").symlink_to(ROOT / "benchmarks")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASKGRAPH_DB", str(tmp_path / "feedback.db"))
    load_graph("films", [tmp_path / "films.ttl"])
    yield
    remove_graph("films")


@each_page
def test_the_examples_work_in_their_order(page, desk, capsys):
    names = {}
    for language, code in FENCE.findall(page.read_text()):
        if language == "python":
            check_python(code, names, capsys)
        elif language in SHELLS:
            check_shell(code)


@pytest.mark.parametrize(
    "script",
    [
        "askgraph serve --no-such-option",
        "uv run askgraph corrections forget",
        "true && askgraph teach 'Who?' --sparql 'SELECT'  # The query is broken.",
        "uv run python -m benchmarks.scaling [--fast]",
    ],
)
def test_a_wrong_example_is_noticed(script, desk):
    with pytest.raises((click.UsageError, AssertionError)):
        check_shell(script)


@each_page
def test_commands_in_running_text_have_the_options_given(page):
    for mention in re.findall(r"`askgraph ([a-z][^`]*)`", prose(page)):
        command = main
        for word in mention.split():
            if isinstance(command, click.Group) and re.fullmatch("[a-z]+", word):
                assert word in command.commands, mention
                command = command.commands[word]
        known = {name for p in command.params for name in (*p.opts, *p.secondary_opts)}
        if not isinstance(command, click.Group):
            assert set(re.findall(r"--[a-z-]+", mention)) <= known | {"--help"}, mention


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or anchor and anchor not in anchors(target):
            broken.append(link)
    assert broken == []
