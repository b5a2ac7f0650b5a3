"""Puts outside text on a page as text.

Streamlit reads nearly every label as Markdown, whose images the browser fetches, and makes links
and emoji even of escaped text. So whatever a user or a graph wrote is shown through `tag`.
"""

import html
import re
from collections.abc import Iterable
from typing import Literal

import streamlit as st

Tone = Literal["good", "info", "warning", "error"]


class Html(str):
    """Markup made by `tag`. Any other string is escaped."""


def joined(parts: Iterable[str], separator: str = "") -> Html:
    escaped = (part if isinstance(part, Html) else html.escape(part) for part in parts)
    return Html(html.escape(separator).join(escaped))


def tag(name: str, *children: str, style: str = "", **attributes: str) -> Html:
    """An element; `style` names a class in style.css."""
    attributes |= {"class": f"ag-{style}"} if style else {}
    written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
    closing = "" if name == "img" else f"{joined(children)}</{name}>"
    return Html(f"<{name}{written}>{closing}")


def is_web_address(address: str) -> bool:
    return address.startswith(("https://", "http://"))


def link(text: str, address: str) -> Html:
    """Only a web address becomes a link: an IRI may as well start with javascript: or data:."""
    if not is_web_address(address):
        return joined([text])
    return tag("a", text, href=address, target="_blank", rel="noopener noreferrer")


def muted(*text: str) -> Html:
    return tag("span", *text, style="muted")


def table(rows: Iterable[Iterable[str]], header: Iterable[str] = ()) -> Html:
    titles = [tag("th", title) for title in header]
    lines = [tag("tr", *titles)] if titles else []
    lines += [tag("tr", *(tag("td", cell) for cell in row)) for row in rows]
    return tag("div", tag("table", *lines), style="table")


def cut(text: str, longest: int) -> str:
    """
    >>> cut("Raiders of the Lost Ark", 12)
    'Raiders of…'
    """
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def meter(share: float, text: str = "") -> Html:
    """A small bar, with its figure beside it."""
    bar = tag("meter", value=f"{share:.3f}", **{"aria-hidden": "true"})
    return tag("span", bar, text or f"{share:.0%}", style="meter")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show(*children: str, style: str = "text") -> None:
    st.html(tag("div", *children, style=style))


def notice(tone: Tone, *children: str) -> None:
    role = "alert" if tone == "error" else "status"
    st.html(tag("div", *children, style=f"notice ag-{tone}", role=role))


def heading(text: str) -> None:
    show(text, style="heading")


def label(text: str) -> str:
    """For a widget's label, which has to be Markdown. A word joiner breaks up :emoji: and URLs."""
    joined_up = re.sub(r"([:@]|www(?=\.)|-(?=[->])|[<>](?=[-=]))", "\\1\u2060", text, flags=re.I)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(joined_up.split()))
