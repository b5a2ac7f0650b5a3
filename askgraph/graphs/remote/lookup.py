"""Finds entities by name in one query: by label, alias, demonym, redirect or disambiguation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from askgraph.graphs.base import Caption, Match, NameKind, Table
from askgraph.graphs.remote.guesses import capitalisations
from askgraph.graphs.remote.writing import Writer, limited, union
from askgraph.graphs.spelling import name_words, shortened
from askgraph.query.dialects import (
    DBO,
    DBPEDIA,
    DBR,
    OWL,
    WD,
    WIKIBASE,
    XSD,
    local_name,
    schema_name,
)
from askgraph.query.model import Term

SITELINKS = WIKIBASE + "sitelinks"
REDIRECTS, DISAMBIGUATES = DBO + "wikiPageRedirects", DBO + "wikiPageDisambiguates"
MOST_MATCHES = 600
_MOST_SPELLINGS = 700
_MOST_SCANNED = 20_000
_MOST_TEXT_HITS = 500
_MOST_TITLES = 50
# Little is said about a class, but much points to it, and that is too dear to count.
_CLASS_POPULARITY = 1e6
# Wikipedia tells namesakes apart in their titles, and DBpedia's labels are those titles.
_TITLE_SUFFIXES = ("film", "band", "novel", "album", "TV series", "musician", "company")
_NOT_ENTITIES = (WD + "P", DBR + "Category:", DBR + "Template:", DBR + "File:")
_NOT_TOPICS = ("Wikimedia disambiguation page", "Wikimedia category", "Wikimedia template")

Spellings = Mapping[str, Sequence[str]]
"""The texts that each spelling stands for."""


class _Route(NamedTuple):
    """A pattern that binds ?item and ?key, and the texts that each key was made from."""

    pattern: str
    kind: NameKind
    texts: Spellings


def likely_spellings(texts: Iterable[str]) -> Spellings:
    """Every text's first spelling before any text's second, in case there are too many."""
    texts = sorted((text for text in texts if text.isprintable()), key=lambda t: t.count(" "))
    return interleaved({text: capitalisations(text) for text in texts})


def interleaved(spellings_by_text: Mapping[str, Iterable[str]]) -> Spellings:
    spellings: dict[str, list[str]] = defaultdict(list)
    for round_ in zip_longest(*spellings_by_text.values()):
        for text, spelling in zip(spellings_by_text, round_, strict=True):
            if spelling and (spelling in spellings or len(spellings) < _MOST_SPELLINGS):
                spellings[spelling].append(text)
    return spellings


class NameQuery:
    """Add ways to find entities, send `sparql()`, and `read` the reply."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.endpoint, self.dialect = writer, writer.endpoint, writer.dialect
        self.routes: list[_Route] = []
        self.captions: dict[Term, Caption] = {}

    def add_names(self, spellings: Spellings) -> None:
        dialect = self.dialect
        self.add_labels(spellings)
        self._add_literals(dialect.aliases, NameKind.ALIAS, spellings)
        short = {name: texts for name, texts in spellings.items() if name.count(" ") < 2}
        self._add_literals(dialect.demonyms, NameKind.DEMONYM, short)
        if dialect is DBPEDIA:
            self._add_wikipedia_titles(spellings)
        if namespace := self.endpoint.namespace:
            self._add_pages(namespace, spellings, "?item", NameKind.LABEL)

    def add_labels(self, spellings: Spellings) -> None:
        self._add_literals(self.dialect.labels, NameKind.LABEL, spellings)

    def add_entities(self, texts_by_iri: Spellings) -> None:
        """Entities that a search service found, for their captions and popularity."""
        if texts_by_iri:
            values = self.writer.values("?item", map(NamedNode, texts_by_iri))
            self.routes.append(_Route(values, NameKind.LABEL, texts_by_iri))

    def add_text_search(self, text: str) -> None:
        """Labels that hold all of the text's words, by Virtuoso's text index."""
        words = [word for word in name_words(text) if word.isalnum() and len(word) > 1][:8]
        if not words:
            return
        phrase = Literal(" AND ".join(f"'{word}'" for word in words))
        for predicate in self.endpoint.used(*self.dialect.labels)[:1]:
            holding = f"?item {self.writer.iri(predicate)} ?text . ?text <bif:contains> {phrase} ."
            pattern = limited(holding + self._is_article(), _MOST_TEXT_HITS, "DISTINCT ?item")
            self.routes.append(_Route(pattern, NameKind.LABEL, defaultdict(lambda: [text])))

    def _add_literals(self, predicates: Sequence[str], kind: NameKind, names: Spellings) -> None:
        languages = self.endpoint.languages
        keys = [str(Literal(name, language=tag or None)) for name in names for tag in languages]
        if self.endpoint.is_virtuoso and "" in languages:  # It tells "a" from "a"^^xsd:string.
            keys += [f"{Literal(name)}^^{self.writer.iri(XSD + 'string')}" for name in names]
        for predicate in self.endpoint.used(*predicates) if names else ():
            # Each branch has its own VALUES, as not every engine takes them into a UNION.
            pattern = (
                f"VALUES ?key {{ {' '.join(keys)} }} ?item {self.writer.iri(predicate)} ?key ."
            )
            self.routes.append(_Route(pattern + self._is_article(), kind, names))

    def _add_wikipedia_titles(self, spellings: Spellings) -> None:
        titles = {name: texts for name, texts in spellings.items() if name[0].isupper()}
        qualified = {
            f"{name} ({suffix})": texts
            for name, texts in list(titles.items())[:_MOST_TITLES]
            for suffix in _TITLE_SUFFIXES
        }
        self._add_literals(self.dialect.labels, NameKind.SHORTENED, qualified)
        classes = {
            name.title().replace(" ", ""): t for name, t in spellings.items() if name.islower()
        }
        self._add_classes(classes)
        lists = titles | {f"{name} (disambiguation)": texts for name, texts in titles.items()}
        for link, pages in ((REDIRECTS, titles), (DISAMBIGUATES, lists)):
            if self.endpoint.used(link):
                self._add_pages(DBR, pages, "?key", NameKind.ALIAS, link)

    def _add_classes(self, local_names: Spellings) -> None:
        """DBpedia's classes, whose labels may differ from their IRIs: dbo:Film is "movie"."""
        classes = {DBO + name: texts for name, texts in local_names.items() if name.isalpha()}
        if classes:
            values = self.writer.values("?key", map(NamedNode, classes))
            pattern = f"{values} ?key a {self.writer.iri(OWL + 'Class')} . BIND(?key AS ?item)"
            self.routes.append(_Route(pattern, NameKind.ALIAS, classes))

    def _add_pages(
        self, namespace: str, names: Spellings, variable: str, kind: NameKind, link: str = ""
    ) -> None:
        """Entities whose IRI is made from the name or, with a link, those that it leads to."""
        pages = {}
        for name, texts in names.items():
            with suppress(ValueError):
                pages[NamedNode(namespace + name.replace(" ", "_"))] = texts
        if not pages:
            return
        values = self.writer.values(variable, pages)
        texts_by_iri = {page.value: texts for page, texts in pages.items()}
        if link:
            pattern = f"{values} ?key {self.writer.iri(link)} ?item ."
            self.routes.append(_Route(pattern, kind, texts_by_iri))
            if link == DISAMBIGUATES and self.endpoint.used(REDIRECTS):
                via = f"{self.writer.iri(REDIRECTS)}/{self.writer.iri(link)}"
                self.routes.append(_Route(f"{values} ?key {via} ?item .", kind, texts_by_iri))
            return
        for edge in ("?item ?any ?other", "?other ?any ?item"):
            pattern = f"{values} FILTER EXISTS {{ {edge} }}"
            self.routes.append(_Route(pattern, kind, texts_by_iri))

    def _is_article(self) -> str:
        """Redirects and disambiguation pages have labels too, but no facts."""
        links = self.endpoint.used(REDIRECTS, DISAMBIGUATES) if self.dialect is DBPEDIA else ()
        return "".join(
            f" FILTER NOT EXISTS {{ ?item {self.writer.iri(link)} ?elsewhere }}" for link in links
        )

    def sparql(self) -> str:
        """The most popular matches: by sitelinks, or else by how much is said about them."""
        writer = self.writer
        branches = (
            limited(route.pattern, _MOST_SCANNED, f"?item ?key ({number} AS ?route)")
            for number, route in enumerate(self.routes)
        )
        if self.dialect.name == "wikidata" and self.endpoint.used(SITELINKS):
            measure, evidence = "MAX(?count)", f"?item {writer.iri(SITELINKS)} ?count"
        else:
            measure, evidence = "COUNT(?value)", "?item ?property ?value"
        return writer.with_prefixes(
            f"SELECT * WHERE {{ {{ SELECT ?item ?key ?route ({measure} AS ?popularity) WHERE {{\n"
            f"{{ {union(branches)} }}\nOPTIONAL {{ {evidence} }} }} GROUP BY ?item ?key ?route\n"
            f"ORDER BY DESC(?popularity) LIMIT {MOST_MATCHES} }}\n{writer.captions('?item')} }}"
        )

    def read(self, table: Table) -> dict[str, list[Match]]:
        """Each text's matches, the most popular first."""
        found: dict[str, set[Match]] = defaultdict(set)
        for row in table.named_rows():
            item, route = row.get("item"), self.routes[int(row["route"].value)]
            if not isinstance(item, NamedNode) or item.value.startswith(_NOT_ENTITIES):
                continue
            caption = self.writer.caption(row) or Caption(local_name(item.value))
            if caption.description in _NOT_TOPICS:
                continue
            self.captions.setdefault(item, caption)
            key = row.get("key", item)
            name, kind = _name(row.get("key"), caption.label, route.kind)
            popularity = float(row["popularity"].value) if "popularity" in row else None
            if item.value.startswith(DBO):
                if item.value[len(DBO) :][:1].islower():  # A property.
                    continue
                popularity = _CLASS_POPULARITY
            with suppress(KeyError):
                for text in route.texts[key.value]:
                    found[text].add(Match(item, name, kind, popularity))
        return {text: sorted(matches, key=_most_popular_first) for text, matches in found.items()}


def _name(key: Term | None, label: str, kind: NameKind) -> tuple[str, NameKind]:
    if key is None:
        return label, kind
    if isinstance(key, Literal):
        return shortened(key.value) if kind == NameKind.SHORTENED else key.value, kind
    if key.value.startswith(DBO):
        return schema_name(key.value), kind
    title = local_name(key.value).removesuffix(" (disambiguation)")
    return title, NameKind.SHORTENED if title == shortened(label) else kind


def _most_popular_first(match: Match) -> tuple[float, int, str, int, str]:
    # Among equals, Wikidata's older and so shorter ids tend to be the better known.
    iri = match.term.value
    return -(match.popularity or 0), len(iri), iri, match.kind, match.name
