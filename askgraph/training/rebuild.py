"""Rebuilds the shipped weights: `python -m askgraph.training.rebuild DATA`.

DATA holds wikidata/ and dbpedia/, each with graph/*.gz and questions/*-train.json.gz.
"""

from pathlib import Path

import click

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example, read_examples
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import SAMPLE, load_graph, open_graph
from askgraph.linking.linker import Linker
from askgraph.parsers.models import SHIPPED, Models, save_models
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.training.course import link_lessons, mark_lessons, plan_course
from askgraph.training.fit_names import fit_names
from askgraph.training.fit_phrases import Wordings, fit_phrases
from askgraph.training.fit_scorer import fit_scorer
from askgraph.training.fit_spans import fit_spans
from askgraph.training.translation.train import course_of

_Questions = dict[Graph, dict[str, list[Example]]]

_GRAPHS = {"wd": "wikidata", "db": "dbpedia"}
# How many questions to generate for wording, for ranking and for the translator.
_GENERATED = {"wd": (22_000, 7000, 13_000), "db": (9000, 2500, 7000), SAMPLE: (4000, 1500, 3000)}
_MOST_TRANSLATED, _TRANSLATOR_EPOCHS = 10_000, 8
_ROUNDS = {"rank": 500, "classify": 150}


def _loaded(name: str, folder: Path) -> Graph:
    try:
        return open_graph(name)
    except AskgraphError:
        load_graph(name, sorted(folder.glob("graph/*.gz")))
        return open_graph(name)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED)
@click.option("--seed", default=0)
@click.option("--only", type=click.Choice(["rankers", "translator"]), help="Keep the other part.")
def rebuild(data: Path, out: Path, seed: int, only: str | None) -> None:
    graphs: _Questions = {
        _loaded(name, data / part): {
            path.name: read_examples(path)
            for path in sorted(data.glob(f"{part}/questions/*-train*"))
        }
        for name, part in _GRAPHS.items()
    }
    graphs[open_graph(SAMPLE)] = {}
    out.mkdir(parents=True, exist_ok=True)
    if only != "translator":
        _rebuild_rankers(graphs, out, seed)
    if only != "rankers":
        _rebuild_translator(graphs, Models(SHIPPED if only else out), out, seed)


def _rebuild_translator(graphs: _Questions, models: Models, out: Path, seed: int) -> None:
    from askgraph.training.translation.fitting import fit_translator

    courses = [
        course_of(graph, models, files, _MOST_TRANSLATED, _GENERATED[graph.name][2], seed)
        for graph, files in graphs.items()
    ]
    fit_translator(courses, None, _TRANSLATOR_EPOCHS, seed).save(out)


def _rebuild_rankers(graphs: _Questions, out: Path, seed: int) -> None:
    courses = [
        plan_course(graph, files, _GENERATED[graph.name][:2], seed)
        for graph, files in graphs.items()
    ]
    spans = fit_spans([lesson for course in courses for lesson in course.wording], seed)
    linker = Linker(spans)
    vocabularies = [Vocabulary(course.graph) for course in courses]
    wordings, ranking = [], []
    names: dict[str, dict[str, list[str]]] = {}
    for course, vocabulary in zip(courses, vocabularies, strict=True):
        dialect, view = course.graph.dialect.name, course.graph.view()
        linked = link_lessons(course.wording, course.graph, linker)
        wordings.append(Wordings.of(vocabulary, linked))
        with_names = Linker(spans, {dialect: fit_names(linked, view)})
        ranking.append(link_lessons(course.ranking, course.graph, with_names))
        names.setdefault(dialect, fit_names(linked + ranking[-1], view))
    phrases = fit_phrases(wordings, None, 6, seed)

    scorers = {}
    for parser, rounds in _ROUNDS.items():
        marked, one_hop = [], parser == "classify"
        for course, vocabulary, linked in zip(courses, vocabularies, ranking, strict=True):
            lessons = linked[: len(linked) // 2] if one_hop else linked
            classifier = RelationClassifier(phrases, vocabulary)
            marked += mark_lessons(lessons, course.graph, classifier, one_hop, seed, True)
        scorers[parser] = fit_scorer(marked, rounds, seed)

    # Now that the rankers are fitted, their questions can teach wording too.
    held_out = list(map(Wordings.of, vocabularies, ranking))
    phrases = fit_phrases(wordings + held_out * 2, phrases, 2, seed)
    save_models(out, spans, names, phrases, scorers)


if __name__ == "__main__":
    rebuild()
