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
