"""Recognises SPARQL that only follows relations from one entity."""

from collections.abc import Sequence
from itertools import groupby

from pyoxigraph import NamedNode

from askgraph.query.lexing import Lexed, Lexeme
from askgraph.query.model import Follow, Query, Step


def as_chain(lexed: Lexed) -> Query | None:
    """The query as a value, if it is triples that lead from an entity to its one column.

    >>> from askgraph.query.lexing import lex_query
    >>> list(as_chain(lex_query("SELECT ?x { ?x <a:p>/<a:q> <a:e> }")).steps())
    [Step(relation='a:q', inverse=True), Step(relation='a:p', inverse=True)]
    """
    body = [lexeme for lexeme in lexed.body if lexeme.keyword not in ("DISTINCT", "WHERE")]
    if len(body) < 7 or [body[i].keyword for i in (0, 2, -1)] != ["SELECT", "{", "}"]:
        return None
    triples = [list(t) for is_dot, t in groupby(body[3:-1], lambda x: x.text == ".") if not is_dot]
    end, steps = body[1], list[Step]()
    while triples and end.kind == "variable":
        touching = [t for t in triples if end.text in (t[0].text, t[-1].text)]
        if len(touching) != 1 or not (path := _path(lexed, touching[0][1:-1])):
            return None
        triples.remove(triple := touching[0])
        if triple[-1].text == end.text:
            end, steps = triple[0], path + steps
        else:
            end, steps = triple[-1], [step.flipped() for step in reversed(path)] + steps
    start = lexed.iri(end)
    if triples or not start or ":" not in start:
        return None
    return Query((NamedNode(start),), tuple(map(Follow, steps)))


def _path(lexed: Lexed, lexemes: Sequence[Lexeme]) -> list[Step] | None:
    steps = []
    for is_slash, group in groupby(lexemes, lambda lexeme: lexeme.text == "/"):
        *signs, last = group
        if not is_slash:
            if [sign.text for sign in signs] not in ([], ["^"]) or not (iri := lexed.iri(last)):
                return None
            steps.append(Step(iri, bool(signs)))
    return steps
