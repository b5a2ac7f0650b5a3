"""Checks SPARQL that a person wrote, before it goes anywhere."""

import re
from collections.abc import Mapping, Sequence

from pyoxigraph import Literal, Store, Variable

from askgraph.errors import AskgraphError
from askgraph.query.dialects import Dialect
from askgraph.query.label_service import with_standard_labels, without_label_service
from askgraph.query.lexing import Lexeme, lex, lex_query

MAX_CHARACTERS = 20_000
MAX_DEPTH = 14
"""The parser's time doubles with each level of some brackets."""

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}
_UNUSED = Variable("askgraph_never_projected")
# An endpoint may decode these before it parses, and so read another query than was checked.
_ESCAPED_ASCII = re.compile(r"\\(?:u|U0000)00(?:[2-7][0-9A-Fa-f]|0[AaDd])")
_LONGEST_KEYWORD = 20


class QueryError(AskgraphError):
    """Why a query is refused, and where. `line` and `column` count from 1."""

    def __init__(self, complaint: str, sparql: str, offset: int) -> None:
        before = sparql[:offset]
        self.line, self.column = before.count("\n") + 1, offset - before.rfind("\n")
        super().__init__(f"Line {self.line}, column {self.column}: {complaint}")


def check_query(sparql: str, dialect: Dialect) -> str:
    """The query made self-contained, if it is a SELECT or an ASK that calls no other service.

    >>> from askgraph.query.dialects import WIKIDATA
    >>> print(check_query("ASK { wd:Q64 ?p ?o }", WIKIDATA))
    PREFIX wd: <http://www.wikidata.org/entity/>
    ASK { wd:Q64 ?p ?o }
    """
    sparql = sparql.replace("\r\n", "\n").rstrip()
    _check_text(sparql)
    _check_depth(sparql, lex(sparql))
    bare = without_label_service(sparql)
    _check_keywords(bare, lex(bare))
    _check_grammar(bare, dialect.prefixes)
    checked = with_prefixes(with_standard_labels(sparql).strip(), dialect)
    _check_grammar(checked, {})
    return checked


def with_prefixes(sparql: str, dialect: Dialect) -> str:
    """The query with a declaration for each of the dialect's prefixes that it lacks."""
    missing = sorted(_undeclared(lex(sparql)).keys() & dialect.prefixes.keys())
    return "".join(f"PREFIX {name}: <{dialect.prefixes[name]}>\n" for name in missing) + sparql


def _undeclared(lexemes: Sequence[Lexeme]) -> dict[str, Lexeme]:
    """The first use of each prefix that has no declaration."""
    declared, used = set(), dict[str, Lexeme]()
    for before, lexeme in zip(lexemes, lexemes[1:], strict=False):
        if lexeme.kind == "prefixed":
            prefix = lexeme.text.partition(":")[0]
            if before.keyword == "PREFIX":
                declared.add(prefix)
            elif prefix not in declared:
                used.setdefault(prefix, lexeme)
    return used


def _check_text(sparql: str) -> None:
    if len(sparql) > MAX_CHARACTERS:
        raise QueryError(f"a query may have at most {MAX_CHARACTERS:,} characters.", sparql, 0)
    if not lex_query(sparql).body:
        raise QueryError("the query is empty.", sparql, 0)
    if found := re.search("[\0\ud800-\udfff]", sparql):
        raise QueryError("this character is not text.", sparql, found.start())
    if found := _ESCAPED_ASCII.search(sparql):
        raise QueryError(f"write the character itself, not {found[0]}.", sparql, found.start())


def _check_depth(sparql: str, lexemes: Sequence[Lexeme]) -> None:
    levels, signs = [0], 0
    for lexeme in lexemes:
        # A run of signs such as "!!!" nests as brackets do.
        signs = signs + 1 if lexeme.keyword in ("!", "<", "-", "+") else 0
        if lexeme.keyword in ("(", "{", "["):
            levels.append(levels[-1] + 1)
        elif lexeme.keyword in (")", "}", "]") and len(levels) > 1:
            levels.pop()
        if levels[-1] + signs > MAX_DEPTH:
            complaint = f"brackets may be nested at most {MAX_DEPTH} deep."
            raise QueryError(complaint, sparql, lexeme.start)


def _check_keywords(sparql: str, lexemes: Sequence[Lexeme]) -> None:
    """Gives the common refusals a reason. It is the grammar that guarantees them."""
    for lexeme in lexemes:
        if lexeme.keyword in _UPDATES:
            complaint = f"{lexeme.keyword} would change the graph. Only SELECT and ASK are allowed."
        elif lexeme.keyword == "SERVICE":
            complaint = "SERVICE would call another host, which is not allowed."
        elif lexeme.keyword.startswith(("CONSTRUCT", "DESCRIBE")):
            complaint = f"{lexeme.keyword} gives no table of answers. Use SELECT or ASK."
        else:
            continue
        raise QueryError(complaint, sparql, lexeme.start)


def _check_grammar(sparql: str, prefixes: Mapping[str, str]) -> None:
    lexemes = lex(sparql)
    for prefix, lexeme in _undeclared(lexemes).items():
        if prefix not in prefixes:
            raise QueryError(f"the prefix {prefix}: is not declared.", sparql, lexeme.start)
    try:
        _parse(sparql, prefixes)
    except SyntaxError as error:
        raise _located(str(error), sparql, lexemes, prefixes) from error
    except RuntimeError as error:
        raise QueryError(f"{error}. Use standard SPARQL 1.1.", sparql, 0) from error


def _parse(sparql: str, prefixes: Mapping[str, str]) -> None:
    """Parse with Oxigraph's grammar for queries, which has no updates, and run nothing."""
    # Misspelt, the word is as good as before in a name or a string, and an error as a keyword.
    defused = re.sub("(?i)(servic)e", r"\1x", sparql)
    try:
        # Binding a variable that the query lacks stops Oxigraph between parsing and running.
        Store().query(defused, prefixes=dict(prefixes), substitutions={_UNUSED: Literal(0)})
    except RuntimeError as error:
        if _UNUSED.value not in str(error):
            raise


def _located(
    report: str, sparql: str, lexemes: Sequence[Lexeme], prefixes: Mapping[str, str]
) -> QueryError:
    """Oxigraph's position overshoots by the length of a keyword that it tried.

    With each terminal on a padded line of its own, the line that it names is the culprit.
    """
    ending = " " * _LONGEST_KEYWORD + "\n"
    padded = "".join(lexeme.text.replace("\n", " ") + ending for lexeme in lexemes)
    try:
        _parse(padded, prefixes)
    except SyntaxError as error:
        report = str(error)
    except RuntimeError:
        pass
    line = re.match(r"error at (\d+)", report)
    index = int(line[1]) - 1 if line else len(lexemes)
    if "unbound" in report:
        complaint = "SELECT shows a variable that is neither aggregated nor in GROUP BY."
        return QueryError(complaint, sparql, lex_query(sparql).body[0].start)
    if index >= len(lexemes):
        rule = re.search(r"expected (?:one of )?.*?([A-Z][A-Za-z]* [A-Za-z* ]{12,})", report)
        complaint = f"{rule[1].strip()}." if rule else "the query ends too soon. Is a } missing?"
        return QueryError(complaint, sparql, len(sparql))
    culprit = lexemes[index]
    shown = culprit.text[:40] if culprit.text.isprintable() else ascii(culprit.text[:40])
    return QueryError(f"{shown} is not expected here.", sparql, culprit.start)
