"""A trail in Graphviz's language. Its colours come from style.css, to follow the theme."""

import textwrap

from askgraph.showing.trail import Edge, Role, Stop, Trail
from demo.markup import cut

_LONGEST_LABEL = 48
_LINE = 26
# The shape says what a stop is, so that its colour need not.
_SHAPES: dict[Role, str] = {
    "named": 'shape=box style="rounded,filled"',
    "between": 'shape=box style="rounded,dashed"',
    "record": 'shape=circle width=0.16 height=0.16 style=filled label=""',
    "answer": 'shape=box style="rounded,filled" penwidth=2.5',
    "guess": 'shape=box style="rounded,dotted" penwidth=2.5',
}


def dot_of(trail: Trail, is_upright: bool = False) -> str:
    ids = {key: f"n{number}" for number, key in enumerate(trail.stops)}
    lines = [
        f"rankdir={'TB' if is_upright else 'LR'} bgcolor=transparent nodesep=0.12 ranksep=0.25",
        'node [fontname=Helvetica fontsize=11 height=0.34 margin="0.13,0.04"]',
        "edge [fontname=Helvetica fontsize=10 arrowsize=0.7]",
    ]
    lines += [f"{ids[key]} [{_attributes(stop)}]" for key, stop in trail.stops.items()]
    for edge in trail.edges:
        # Where all of a stop's edges are alike, one label serves, and the picture is much smaller.
        fan = [other for other in trail.edges if other.near == edge.near]
        is_alike = len({other._replace(far=None) for other in fan}) == 1
        text = "" if is_alike and edge != fan[(len(fan) - 1) // 2] else _said(edge)
        lines.append(
            f"{ids[edge.near]} -> {ids[edge.far]} [label={_quoted(text)} "
            f"dir={'back' if edge.inverse else 'forward'} "
            f"style={'dotted' if edge.is_supposed else 'solid'}]"
        )
    return "digraph {\n" + "\n".join(lines) + "\n}"


def in_words(trail: Trail) -> str:
    """For a screen reader: each edge as subject, relation and object."""
    names = {key: stop.label or "a record" for key, stop in trail.stops.items()}
    facts = ((names[edge.near], _said(edge), names[edge.far], edge.inverse) for edge in trail.edges)
    return "; ".join(
        ", ".join((far, label, near) if inverse else (near, label, far))
        for near, label, far, inverse in facts
    )


def _said(edge: Edge) -> str:
    return f"{edge.label}? (a guess)" if edge.is_supposed else edge.label


def _attributes(stop: Stop) -> str:
    text = f"{stop.label}?" if stop.role == "guess" else stop.label
    return f'label={_quoted(text)} class="ag-{stop.role}-stop" {_SHAPES[stop.role]}'


def _quoted(text: str) -> str:
    r"""Graphviz reads escapes such as \N, and entities such as &lt;, even between quotes.

    >>> print(_quoted(r'"\N" &lt; <b>'))
    "\"\\N\" &amp;lt; <b>"
    """
    lines = (
        "".join(filter(str.isprintable, line))
        for part in text.splitlines()
        for line in textwrap.wrap(cut(part, _LONGEST_LABEL), _LINE)
    )
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
