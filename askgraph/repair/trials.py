"""Other values to try a template on before it is saved."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pyoxigraph import NamedNode

from askgraph.feedback.filling import filled
from askgraph.feedback.profiles import Profiles, to_step
from askgraph.feedback.template import Slot, Template
from askgraph.graphs.base import View
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.sandbox import run_limited
from askgraph.query.sparql import Speller

_CANDIDATES = 60
_BARE_ID = re.compile(r"Q\d+")
_ORDINAL_ENDINGS = {"2": "nd", "3": "rd"}
_SHIFTS = {"year": (-1, 1, -10), "decade": (-10, 10), "ordinal": (1, 2), "number": (1, 2)}


def variations(template: Template, view: View) -> Iterator[tuple[str, str]]:
    """Questions, each with its query, that differ from the taught one in one slot."""
    slots = template.slots
    # The last entity is usually the topic, and an earlier one its class: "Which *films* did...".
    varied = next((slot for slot in reversed(slots) if slot.kind == "entity"), None)
    varied = varied or next((slot for slot in slots if slot.kind in _SHIFTS), None)
    if varied is None:
        return
    others = _similar_entities(varied, view) if varied.kind == "entity" else _nearby(varied)
    for value, text in others:
        changes = [slot.value == varied.value for slot in slots]
        texts = [template.question[slot.start : slot.end] for slot in slots]
        values = [slot.value for slot in slots]
        if value not in values:
            for index in (index for index, is_changed in enumerate(changes) if is_changed):
                texts[index], values[index] = text, value
            yield template.question_with(texts), filled(template, values, view.graph.dialect)


def _nearby(slot: Slot) -> list[tuple[str, str]]:
    values = [format(Decimal(slot.value) + shift, "f") for shift in _SHIFTS[slot.kind]]
    if slot.kind == "ordinal":
        return [(value, value + _ORDINAL_ENDINGS.get(value, "th")) for value in values]
    return [(value, value + "s" * (slot.kind == "decade")) for value in values]


def _similar_entities(slot: Slot, view: View) -> list[tuple[str, str]]:
    """Entities of the same class that have the same relations, the best-connected first."""
    spell = Speller(view.graph.dialect)
    lines: list[str] = []
    for number, (relation, inverse) in enumerate(map(to_step, slot.steps[:2])):
        ends = (f"?other{number}", "?thing") if inverse else ("?thing", f"?other{number}")
        triple = f"{ends[0]} {spell.iri(relation)} {ends[1]}"
        lines.append(f"FILTER EXISTS {{ {triple} }}" if lines else f"{triple} .")
    if slot.classes:
        kinds = ", ".join(map(spell.iri, slot.classes))
        typed = f"?thing {spell.iri(view.graph.dialect.instance_of)}"
        test = f"FILTER EXISTS {{ {typed} ?class FILTER(?class IN ({kinds})) }}"
        lines.append(test if lines else f"{typed} {spell.iri(slot.classes[0])} .")
    if not lines:
        return []
    sparql = f"SELECT DISTINCT ?thing WHERE {{ {' '.join(lines)} }} LIMIT {_CANDIDATES}"
    rows = run_limited(view, spell.with_prefixes(sparql), _CANDIDATES).rows
    captions = view.captions(thing for (thing,) in rows if isinstance(thing, NamedNode))

    things = list(captions)
    if isinstance(view.graph, EmbeddedGraph):  # On an endpoint it is not worth their edges.
        things.sort(key=Profiles(view, things).renown, reverse=True)
    things.sort(key=lambda thing: bool(_BARE_ID.fullmatch(captions[thing].label)))
    return [(thing.value, captions[thing].label) for thing in things]
