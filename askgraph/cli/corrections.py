"""The commands that teach, list, undo, import and export corrections."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from askgraph.cli.options import INPUT_FILE, db_option, graph_option, json_option
from askgraph.cli.output import say, say_json, say_table

if TYPE_CHECKING:
    from askgraph.repair.teaching import Teacher

_author_option = click.option(
    "--author",
    metavar="NAME",
    envvar=["ASKGRAPH_AUTHOR", "USER", "USERNAME"],
    default="",
    help="Who is teaching. Default: your login name.",
)
_id_argument = click.argument("number", metavar="ID", type=int)
# Ids are unique across graphs, but a script may pass --graph to every command.
_any_graph_option = click.option("--graph", hidden=True, expose_value=False)


def _teacher(graph: str, db: Path | None) -> Teacher:
    from askgraph.pipeline import Pipeline
    from askgraph.repair.teaching import Teacher

    return Teacher(Pipeline.open(graph, db=db))


@click.command()
@click.argument("question")
@click.option("--sparql", required=True, metavar="QUERY", help="The SELECT or ASK that answers it.")
@graph_option
@db_option
@_author_option
def teach(question: str, sparql: str, graph: str, db: Path | None, author: str) -> None:
    """Give QUESTION its right query. Questions worded like it are then read that way too."""
    teacher = _teacher(graph, db)
    draft = teacher.draft_fix(question, sparql, author)
    assert draft.template
    overruled = teacher.store.disagreeing(draft.graph, draft.template)
    say(f"Saved correction {teacher.save(draft).id} in {teacher.store.path}.")
    say(f"Template: {draft.template.wording}")
    for name in draft.template.names:
        say(f"New name: “{name.text}” for {name.iri}")
    for phrase in draft.template.phrases:
        labels = (teacher.graph.relation(relation).label for relation in phrase.relations)
        say(f"New phrase: “{phrase.text}” for {', then '.join(labels)}")
    for other in overruled:
        say(f"It conflicts with correction {other.id} (“{other.question}”), and overrules it.")
    if draft.answers == ():
        say("The query has no results on this graph.")


@click.group()
def corrections() -> None:
    """List, undo, import and export corrections."""


@corrections.command("list")
@click.option("--graph", metavar="NAME", help="Only this graph's. Default: all.")
@click.option("--all", "with_all", is_flag=True, help="Include the undone and the pending.")
@db_option
@json_option
def list_corrections(graph: str | None, with_all: bool, db: Path | None, as_json: bool) -> None:
    """Show the corrections, oldest first."""
    from askgraph.feedback.store import FeedbackStore

    store = FeedbackStore(db)
    held = store.corrections(graph and graph.lower())
    found = [c for c in held if with_all or c.state in ("active", "off")]
    conflicts = {name: store.conflicts(name) for name in {c.graph for c in found}}
    rows = [("ID", "Graph", "Verdict", "State", "Author", "Question", "Conflicts with")]
    for c in found:
        others = conflicts[c.graph].get(c.id, ())
        rows.append(
            (
                str(c.id),
                c.graph,
                c.verdict,
                c.state,
                c.author,
                c.question,
                " ".join(map(str, others)),
            )
        )
        if as_json:
            fields = ("id", "graph", "question", "verdict", "sparql", "author", "created", "state")
            say_json({name: getattr(c, name) for name in fields} | {"conflicts": others})
    if found and not as_json:
        say_table(rows)
    elif not as_json:
        say(f"There are no corrections in {store.path}.")
    if not (with_all or as_json) and (pending := sum(c.state == "pending" for c in held)):
        say(f"Visitors' corrections that await approval: {pending}. --all lists them.")


@corrections.command()
@_id_argument
@_any_graph_option
@db_option
@_author_option
def undo(number: int, db: Path | None, author: str) -> None:
    """Take a correction back, with all that was learned from it."""
    from askgraph.feedback.store import FeedbackStore

    say(f"Undid correction {number}: {FeedbackStore(db).undo(number, author).question}")


@corrections.command()
@_id_argument
@_any_graph_option
@db_option
@_author_option
def restore(number: int, db: Path | None, author: str) -> None:
    """Bring back a correction that was undone or switched off, or approve a pending one."""
    from askgraph.feedback.store import FeedbackStore

    say(f"Restored correction {number}: {FeedbackStore(db).restore(number, author).question}")


@corrections.command("import")
@click.argument("file", type=INPUT_FILE)
@graph_option
@db_option
def import_file(file: Path, graph: str, db: Path | None) -> None:
    """Teach every question in FILE, which is QALD JSON or CSV, or else none."""
    from askgraph.repair.exchange import import_corrections

    added, known = import_corrections(_teacher(graph, db), file)
    say(f"Corrections added: {added}. Already there: {known}.")


@corrections.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@graph_option
@db_option
def export(file: Path, graph: str, db: Path | None) -> None:
    """Write the corrections in force to FILE: .json for QALD JSON, or .csv."""
    from askgraph.feedback.store import FeedbackStore
    from askgraph.repair.exchange import export_corrections

    count = export_corrections(FeedbackStore(db), graph.lower(), file)
    say(f"Corrections of {graph} written to {file}: {count}.")


@corrections.command()
@graph_option
@db_option
def derive(graph: str, db: Path | None) -> None:
    """Make the templates anew from the corrections, as after reloading a graph."""
    say(f"Templates derived: {_teacher(graph, db).derive_again()}.")
