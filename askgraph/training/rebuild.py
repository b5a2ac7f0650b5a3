"""Rebuilds the shipped weights: `python -m askgraph.training.rebuild DATA`.

DATA holds wikidata/ and dbpedia/, each with graph/*.gz and questions/*-train.json.gz.
"""

from pathlib import Path

import click

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import read_examples
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import SAMPLE, load_graph, open_graph
from askgraph.linking.linker import Linker
from askgraph.parsers.models import SHIPPED, save_models
from askgraph.parsers.phrases import RelationClassifier
from askgraph.parsers.vocabulary import Vocabulary
from askgraph.training.course import link_lessons, mark_lessons, plan_course
from askgraph.training.fit_names import fit_names
from askgraph.training.fit_phrases import Wordings, fit_phrases
from askgraph.training.fit_scorer import fit_scorer
from askgraph.training.fit_spans import fit_spans

# The graph's name, its folder in DATA, and how many questions to generate for wording and ranking.
_GRAPHS = (("wd", "wikidata", (22_000, 7000)), ("db", "dbpedia", (9000, 2500)))
_GENERATED_ON_SAMPLE = (4000, 1500)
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
def rebuild(data: Path, out: Path, seed: int) -> None:
    courses = []
    for name, part, generated in _GRAPHS:
        files = {p.name: read_examples(p) for p in sorted(data.glob(f"{part}/questions/*-train*"))}
        courses.append(plan_course(_loaded(name, data / part), files, generated, seed))
    courses.append(plan_course(open_graph(SAMPLE), {}, _GENERATED_ON_SAMPLE, seed))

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
