"""Rewrites Wikidata's `SERVICE wikibase:label`, which only its own engine has, in plain SPARQL."""

import re
from collections.abc import Sequence

from askgraph.query.dialects import RDF, RDFS, SCHEMA, SKOS, WIKIBASE
from askgraph.query.lexing import Lexeme, lex

_SERVICE_NAMES = ("wikibase:label", f"<{WIKIBASE}label>")
_PREDICATES = {
    "AltLabel": SKOS + "altLabel",
    "Label": RDFS + "label",
    "Description": SCHEMA + "description",
}
_SUFFIXES = {
    "skos:altLabel": "AltLabel",
    "rdfs:label": "Label",
    "schema:description": "Description",
}
_AUTOMATIC = re.compile(rf"(\?.+?)({'|'.join(_PREDICATES)})")


def without_label_service(sparql: str) -> str:
    """The query with each call blanked out, so that lines and columns stay as they were."""
    while call := _first_call(lexemes := lex(sparql)):
        start, end = lexemes[call[0]].start, lexemes[call[1]].end
        sparql = sparql[:start] + "{}" + re.sub(".", " ", sparql[start + 2 : end]) + sparql[end:]
    return sparql


def with_standard_labels(sparql: str) -> str:
    """Bind what each call would bind, at the end of its group, where the service runs."""
    while call := _first_call(lexemes := lex(sparql)):
        first, last = call
        closing = _closing(lexemes, last + 1)
        if closing is None:
            break
        wanted = _named(lexemes[first:last]) or _automatic(lexemes, first, closing)
        last += lexemes[last + 1].text == "."
        sparql = (
            sparql[: lexemes[first].start]
            + ("" if lexemes[first - 1].text in ("{", "}", ".") else ".")
            + sparql[lexemes[last].end : lexemes[closing].start].rstrip()
            + "".join(_binding(*labelled) for labelled in wanted)
            + sparql[lexemes[closing].start :]
        )
    return sparql


def _first_call(lexemes: Sequence[Lexeme]) -> tuple[int, int] | None:
    for index, lexeme in enumerate(lexemes):
        if lexeme.keyword == "SERVICE":
            name = index + 1 + any(x.keyword == "SILENT" for x in lexemes[index + 1 : index + 2])
            texts = [x.text for x in lexemes[name : name + 2]]
            is_call = texts[1:] == ["{"] and texts[0] in _SERVICE_NAMES
            if is_call and (closing := _closing(lexemes, name + 2)):
                return index, closing
    return None


def _closing(lexemes: Sequence[Lexeme], start: int) -> int | None:
    """The brace that closes the group in which `start` lies."""
    depth = 0
    for index in range(start, len(lexemes)):
        depth += (lexemes[index].text == "{") - (lexemes[index].text == "}")
        if depth < 0:
            return index
    return None


def _named(call: Sequence[Lexeme]) -> list[tuple[str, str, str]]:
    """The (thing, kind, variable) of each triple inside the call."""
    found, thing = [], ""
    for before, predicate, variable in zip(call, call[1:], call[2:], strict=False):
        if predicate.text in _SUFFIXES and variable.kind == "variable":
            thing = thing if before.text == ";" else before.text
            found.append((thing, _SUFFIXES[predicate.text], variable.text))
    return found


def _automatic(lexemes: Sequence[Lexeme], call: int, closing: int) -> list[tuple[str, str, str]]:
    """The variables such as ?cityLabel that the query uses and the call's group does not bind."""
    opening = next(
        (i for i in range(call) if lexemes[i].text == "{" and _closing(lexemes, i + 1) == closing),
        0,
    )
    inside = {lexeme.text for lexeme in lexemes[opening:closing]}
    assigned = {b.text for a, b in zip(lexemes, lexemes[1:], strict=False) if a.keyword == "AS"}
    variables = dict.fromkeys(lexeme.text for lexeme in lexemes if lexeme.kind == "variable")
    return [
        (match[1], match[2], variable)
        for variable in variables
        if (match := _AUTOMATIC.fullmatch(variable))
        and match[1] in inside
        and variable not in inside | assigned
    ]


def _binding(thing: str, kind: str, variable: str) -> str:
    # An unbound thing would match every label in the graph, so it is first given a stand-in.
    subject = f"{variable}_of"
    lines = [f"BIND(COALESCE({thing}, <{RDF}nil>) AS {subject})"]
    choices = []
    for language in ("en", "mul"):
        choices.append(text := f"{variable}_{language}")
        triple = f"{subject} <{_PREDICATES[kind]}> {text}"
        lines.append(f'OPTIONAL {{ {triple} FILTER(LANG({text}) = "{language}") }}')
    if kind == "Label":
        choices.append(f"STR({thing})")
    lines.append(f"BIND(COALESCE({', '.join(choices)}) AS {variable})")
    return "".join(f"\n  {line}" for line in lines) + "\n"
