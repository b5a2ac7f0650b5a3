"""Writes a template's query for other values."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from askgraph.feedback.template import Template
from askgraph.feedback.values import spell
from askgraph.query.dialects import Dialect
from askgraph.query.lexing import lex_query
from askgraph.query.sparql import Speller


def filled(template: Template, values: Sequence[str], dialect: Dialect) -> str:
    """The query with one value for each slot: an IRI, a number, an ISO date or any text."""
    lexed = lex_query(template.sparql)
    places = {lexeme.start: index for index, lexeme in enumerate(lexed.body)}
    terms = []
    for hole in template.holes:
        slot, value = template.slots[hole.slot], values[hole.slot]
        taught = template.sparql[hole.start : hole.end]
        if value == slot.value:
            terms.append(taught)
        elif slot.kind != "entity":
            is_regex = lexed.enclosing_call(places[hole.start]) in ("REGEX", "REPLACE")
            terms.append(spell(slot, taught, value, is_regex))
        else:
            term = Speller(dialect).iri(value)
            prefix = term.partition(":")[0]
            is_declared = lexed.prefixes.get(prefix) == dialect.prefixes.get(prefix, "")
            # A prefixed name could run into its neighbours where a full IRI stood.
            terms.append(term if is_declared and taught[0] != "<" else str(NamedNode(value)))
    return template.sparql_with(terms)


def is_countable(sparql: str) -> bool:
    """Whether the query is a whole list of a plain variable, and can stand as a subquery."""
    body = [lexeme for lexeme in lex_query(sparql).body if lexeme.keyword != "DISTINCT"]
    is_plain = body[0].keyword == "SELECT" and body[1].kind == "variable"
    return is_plain and not any(lexeme.keyword in ("LIMIT", "FROM") for lexeme in body)


def counted(sparql: str) -> str:
    """A query for how many values a SELECT has in its first column."""
    body = lex_query(sparql).body
    column = next(lexeme.text for lexeme in body if lexeme.kind == "variable")
    prologue, query = sparql[: body[0].start], sparql[body[0].start :]
    return f"{prologue}SELECT (COUNT(DISTINCT {column}) AS ?how_many) WHERE {{\n{query}\n}}"
