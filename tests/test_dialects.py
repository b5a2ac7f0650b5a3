"""The same questions on one small graph, written in each dialect's own way."""

import pytest

import askgraph
from askgraph.graphs.catalog import load_graph

BOOKS = [
    ("Salt Harbour", "Ilse Marrow", 1987, 310),
    ("The Glass Orchard", "Ilse Marrow", 1999, 520),
    ("Night Ferry", "Ilse Marrow", 2011, 180),
    ("Winter Ledger", "Tomas Verlin", 2004, 260),
]
BIRTHS = {"Ilse Marrow": "Keldmouth", "Tomas Verlin": "Aldersund"}
SPELLINGS = {
    "dbpedia": ("http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"),
    "plain": ("https://library.example/id/", "https://library.example/terms#"),
}


def turtle(things, terms):
    def thing(name):
        return f"<{things}{name.replace(' ', '_')}>"

    yield f"@prefix t: <{terms}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    yield 't:Novel rdfs:subClassOf t:Book ; rdfs:label "novel"@en . t:Book rdfs:label "book"@en .'
    for title, author, year, pages in BOOKS:
        date = f'"{year}-05-02"^^<http://www.w3.org/2001/XMLSchema#date>'
        yield f"{thing(title)} a t:Novel ; t:author {thing(author)} ; t:numberOfPages {pages} ;"
        yield f"  t:publicationDate {date} ."
    for person, town in BIRTHS.items():
        yield f"{thing(person)} t:birthPlace {thing(town)} ."
    for name in [*(book[0] for book in BOOKS), *BIRTHS, *BIRTHS.values()]:
        yield f'{thing(name)} rdfs:label "{name}"@en .'


@pytest.fixture(scope="module", params=SPELLINGS)
def pipeline(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("graph") / "books.ttl"
    path.write_text("\n".join(turtle(*SPELLINGS[request.param])))
    assert load_graph(f"books-{request.param}", [path]).dialect == request.param
    return askgraph.open(f"books-{request.param}")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who wrote Night Ferry?", {"Ilse Marrow"}),
        ("what did tomas verlin write", {"Winter Ledger"}),
        ("Where was the author of Winter Ledger born?", {"Aldersund"}),
        ("How many books did Ilse Marrow write?", {"3"}),
        ("How many pages does Salt Harbour have?", {"310"}),
        ("Which book has the most pages?", {"The Glass Orchard"}),
        ("Which books were published after 2000?", {"Night Ferry", "Winter Ledger"}),
        ("Which books were not written by Ilse Marrow?", {"Winter Ledger"}),
    ],
)
def test_answers(pipeline, question, expected):
    assert {answer.label for answer in pipeline.ask(question).answers} == expected


@pytest.mark.parametrize(("author", "truth"), [("Ilse Marrow", "true"), ("Tomas Verlin", "false")])
def test_yes_or_no(pipeline, author, truth):
    assert pipeline.ask(f"Did {author} write Night Ferry?").answers[0].value == truth
