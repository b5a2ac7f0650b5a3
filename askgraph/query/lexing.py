"""Splits SPARQL into the grammar's terminals, keeping where each stands in the text."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_LOCAL_CHARACTER = r"(?:[\w:\u00b7\u0300-\u036f-]|%[0-9A-Fa-f]{2}|\\[_~.!$&'()*+,;=/?#@%-])"
_TERMINALS = {
    "space": r"[ \t\r\n]+|#[^\r\n]*",
    "iri": r"<(?:[^<>\"{}|^`\\\x00-\x20]|\\[uU])*+>",
    "string": "|".join(
        [rf"{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}" for q in "\"'"]
        + [rf"{q}(?:[^{q}\\\r\n]|\\.)*+{q}" for q in "\"'"]
    ),
    "language": r"@[A-Za-z]+(?:-[A-Za-z0-9]+)*",
    "variable": r"[?$]\w+",
    "blank": r"_:\w(?:\.*+[\w-])*+",
    "prefixed": rf"(?:[^\W\d_](?:\.*+[\w-]){{0,100}}+)?:(?:{_LOCAL_CHARACTER}"
    rf"(?:\.*+{_LOCAL_CHARACTER})*+)?",
    "number": r"(?:\d+\.\d*(?=[eE])|\d*\.\d+|\d+)(?:[eE][+-]?\d+)?",
    "word": r"[^\W\d]\w*",
    "sign": r"\^\^|&&|\|\||[<>!]=|.",
}
_TERMINAL = re.compile("|".join(f"(?P<{k}>{p})" for k, p in _TERMINALS.items()), re.DOTALL)


class Lexeme(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def keyword(self) -> str:
        """A word in upper case, or a sign; empty for any other terminal."""
        return self.text.upper() if self.kind in ("word", "sign") else ""


def lex(sparql: str) -> list[Lexeme]:
    """Every terminal but space and comments. Any text can be split; `check_query` judges it.

    >>> [lexeme.text for lexeme in lex('ASK { ?x a wd:Q5. } # "why"')]
    ['ASK', '{', '?x', 'a', 'wd:Q5', '.', '}']
    """
    return [
        Lexeme(str(match.lastgroup), match[0], match.start())
        for match in _TERMINAL.finditer(sparql)
        if match.lastgroup != "space"
    ]


class Lexed(NamedTuple):
    """A query split into its prologue's prefixes and the terminals that follow."""

    prefixes: Mapping[str, str]
    body: list[Lexeme]

    def iri(self, lexeme: Lexeme) -> str | None:
        """The IRI that a terminal spells, if it spells one."""
        if lexeme.kind == "iri":
            return lexeme.text[1:-1]
        prefix, _, local = lexeme.text.partition(":")
        if lexeme.kind == "prefixed" and prefix in self.prefixes:
            return self.prefixes[prefix] + local.replace("\\", "")
        return None

    def iris(self) -> Iterator[tuple[Lexeme, str]]:
        return ((lexeme, iri) for lexeme in self.body if (iri := self.iri(lexeme)))

    def enclosing_call(self, index: int) -> str:
        """The keyword before the innermost round bracket that is open at `body[index]`."""
        depth = 0
        for place in range(index - 1, 0, -1):
            depth += (self.body[place].text == ")") - (self.body[place].text == "(")
            if depth < 0:
                return self.body[place - 1].keyword
        return ""


def lex_query(sparql: str) -> Lexed:
    lexemes, prefixes, start = lex(sparql), {}, 0
    while True:
        match lexemes[start : start + 3]:
            case [first, Lexeme("prefixed", name), Lexeme("iri", iri)] if first.keyword == "PREFIX":
                prefixes[name.removesuffix(":")] = iri[1:-1]
                start += 3
            case [first, Lexeme("iri"), _] if first.keyword == "BASE":
                start += 2
            case _:
                return Lexed(prefixes, lexemes[start:])


def query_key(sparql: str) -> str:
    """Equal for queries that differ only in layout, prefixes and the names of variables.

    >>> query_key("PREFIX a: <urn:a:> ask { ?x a:b ?y . }")
    'ASK { ?0 <urn:a:b> ?1 }'
    """
    lexed = lex_query(sparql)
    variables: dict[str, int] = {}

    def spelled(lexeme: Lexeme) -> str:
        if lexeme.kind == "variable":
            return f"?{variables.setdefault(lexeme.text[1:], len(variables))}"
        iri = lexed.iri(lexeme)
        return f"<{iri}>" if iri else lexeme.keyword or lexeme.text

    optional = (".", "WHERE", "DISTINCT")
    return " ".join(spelled(lexeme) for lexeme in lexed.body if lexeme.keyword not in optional)
