"""Seeded, made-up films, questions and corrections of any size. Each is made once."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from typing import NamedTuple

from askgraph import settings
from askgraph.feedback.queue import Queue
from askgraph.feedback.records import Correction, State, now
from askgraph.feedback.roster import Roster
from askgraph.feedback.store import FeedbackStore
from askgraph.graphs.catalog import load_graph
from askgraph.graphs.manifest import graph_folder
from askgraph.pipeline import Pipeline
from askgraph.repair.log import QuestionLog
from askgraph.repair.teaching import Teacher
from askgraph.result import Result

USUAL = 1000
"""Facts in the graph of a case that grows something else."""
_BASE = "http://films.example/"
_FACTS_OF_A_FILM, _GENRES, _VISITORS = 5, ("comedy", "drama", "western", "thriller"), 20
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


class Film(NamedTuple):
    title: str
    director: str
    genre: str
    year: int


def word(seed: object) -> str:
    random = Random(str(seed))
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4))


def film(number: int, by_one_director: bool = False) -> Film:
    """Genres and the class are hubs. A director has ten films, or all of them."""
    director = 0 if by_one_director else number // 10
    return Film(
        f"{word(('title', number))} {word(('subtitle', number))}".title(),
        f"{word(('given', director))} {word(('family', director))}".title(),
        _GENRES[number % len(_GENRES)],
        1920 + number % 100,
    )


def _films(facts: int, by_one_director: bool = False) -> list[Film]:
    return [film(number, by_one_director) for number in range(facts // _FACTS_OF_A_FILM)]


def _iri(name: str) -> str:
    return f"<{_BASE}{name.replace(' ', '_')}>"


def director_query(asked: Film) -> str:
    return f"SELECT ?x {{ {_iri(asked.title)} {_iri('director')} ?x }}"


def scratch(name: str) -> Path:
    return settings.home() / name


def _table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with scratch(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return scratch(name)


@cache
def rdf_file(facts: int, by_one_director: bool = False) -> Path:
    lines = []
    for title, director, genre, year in _films(facts, by_one_director):
        lines += [f'{_iri(name)} <{_LABEL}> "{name}" .' for name in (title, director, genre)]
        lines += [
            f"{_iri(title)} <{_TYPE}> {_iri('Film')} ; {_iri('director')} {_iri(director)} ;"
            f" {_iri('genre')} {_iri(genre)} ; {_iri('releaseYear')} {year} ."
        ]
    path = scratch(f"films-{facts}-{by_one_director}.ttl")
    path.write_text("\n".join(dict.fromkeys(lines)))
    return path


def triples_file(facts: int) -> Path:
    relations = ("label", "director", "genre", "release year", "type")
    rows = (
        (made.title, relation, value)
        for made in _films(facts)
        for relation, value in zip(relations, (*made, "film"), strict=True)
    )
    return _table("triples.csv", ("subject", "relation", "object"), rows)


@cache
def graph(facts: int = USUAL, by_one_director: bool = False) -> str:
    name = f"films-{facts}{'-hub' * by_one_director}"
    load_graph(name, [rdf_file(facts, by_one_director)])
    return name


def home_with_graphs(count: int) -> Path:
    """Links to one graph, as loading so many would take minutes."""
    folder = graph_folder(graph())
    home = Path(mkdtemp(dir=settings.home()))
    (home / folder.parent.name).mkdir()
    for number in range(count):
        (home / folder.parent.name / f"copy-{number}").symlink_to(folder)
    return home


def graph_with_answers(count: int) -> tuple[str, str]:
    """A graph, and a question that has this many answers in it."""
    return graph(count * _FACTS_OF_A_FILM, True), f"Which films did {film(0).director} direct?"


def _usual_film(number: int) -> Film:
    return film(number % (USUAL // _FACTS_OF_A_FILM))


def question(number: int = 0) -> str:
    return f"Who is the director of {_usual_film(number).title}?"


def question_file(count: int) -> Path:
    rows = ((question(n), _usual_film(n).director) for n in range(count))
    return _table("questions.csv", ("question", "answers"), rows)


def predictions_file(count: int) -> Path:
    records = (
        {"id": str(n), "prediction": [word(n), word(n + n % 2)], "ground_truth": [word(n + 1)]}
        for n in range(count)
    )
    scratch("predictions.jsonl").write_text("\n".join(map(json.dumps, records)))
    return scratch("predictions.jsonl")


def odd_question(number: int) -> str:
    """Each has a wording of its own, and all share a word, which is the worst for paraphrases."""
    return f"Who is the {word(('wording', number))} director of {_usual_film(number).title}?"


def corrections_file(count: int) -> Path:
    rows = ((odd_question(n), director_query(_usual_film(n))) for n in range(count))
    return _table("corrections.csv", ("question", "sparql"), rows)


@cache
def _teacher() -> Teacher:
    return Teacher(Pipeline.open(graph()))


@cache
def _draft(number: int) -> Correction:
    sparql = director_query(_usual_film(number))
    return _teacher().draft(Correction(graph(), odd_question(number), "fixed", sparql))


@cache
def database(corrections: int, state: State = "active") -> Path:
    """Each correction follows an asking of its question, as in the app."""
    store = FeedbackStore(scratch(f"{state}-{corrections}.db"))
    visitors = [Roster(store).join(word(("visitor", n)))[0] for n in range(_VISITORS)]
    made = []
    for number in range(corrections):
        QuestionLog(store).record(Result(odd_question(number), graph(), "no_answer"))
        visitor = visitors[number % _VISITORS]
        draft = replace(_draft(number), created=now(), state=state)
        made.append(replace(draft, author=visitor.name, visitor=visitor.id))
    store.add_missing(made)
    return store.path


@cache
def queue_database(questions: int) -> Path:
    """None is like the first, so the search for those that a decision changes finds no end."""
    store = FeedbackStore(scratch(f"queue-{questions}.db"))
    others = (f"What is the {word(n)} of {_usual_film(n).title}?" for n in range(1, questions))
    Queue(store, graph()).add([question(), *others])
    return store.path


@cache
def review_database(decisions: int) -> Path:
    store = FeedbackStore(scratch(f"review-{decisions}.db"))
    store.add_missing([_draft(number) for number in range(decisions)])
    Queue(store, graph()).add(map(odd_question, range(decisions)))
    with store.file.writing() as db:  # Both tables count from 1.
        db.execute("UPDATE queue SET state = 'done', annotator = 'benchmark', correction = id")
    return store.path
