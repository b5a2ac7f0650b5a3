"""Adds an endpoint as a graph, after finding out what it holds and what it runs on."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from pyoxigraph import Literal, NamedNode, Quad

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import add_endpoint, open_graph, own_folder
from askgraph.graphs.details import PRECISION, UNIT, shown_predicates
from askgraph.graphs.recognition import recognise_dialect
from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.endpoint import WIKIDATA_LANGUAGES, Endpoint, checked_url
from askgraph.graphs.remote.exploring import PAGE_LINKS
from askgraph.graphs.remote.failures import ServiceError
from askgraph.graphs.remote.graph import CACHE_FILE
from askgraph.graphs.remote.limits import Deadline
from askgraph.graphs.remote.lookup import DISAMBIGUATES, REDIRECTS, SITELINKS
from askgraph.graphs.remote.vocabulary import Survey, fetch_vocabulary, save_vocabulary
from askgraph.graphs.remote.writing import Writer, limited, union
from askgraph.query.dialects import DBPEDIA, PLAIN, WIKIDATA, Dialect

_PATIENCE = 4
"""In deadlines, for each of the few requests."""
_SMALL_SURVEY, _SURVEY = 50_000, 10_000_000
_SURVEY_BY_VIRTUOSO = 100_000_000
"""It counts ten times as fast, and a part of its graph shows only some of the predicates."""
_MOST_PREDICATES = 9000
_PREDICATES_SEEN = 30
_EXAMPLES = 200
_MOST_LANGUAGES = 3
_PUBLIC_HOSTS = re.compile(r"(.*\.)?(wikidata|dbpedia)\.org")
_VIRTUOSO_OWN = "http://www.openlinksw.com/"


def connect(
    name: str,
    url: str,
    dialect: Dialect | None = None,
    default_graph: str = "",
    search_url: str = "",
    credentials: str = "",
) -> Graph:
    """Add the SPARQL endpoint at `url` as the graph `name`, replacing any of that name.

    `credentials` is the name of an environment variable that holds USER:PASSWORD or a token.
    Nothing is changed unless the endpoint answers.
    """
    folder = own_folder(name)
    if credentials and not re.fullmatch(r"[A-Za-z_]\w*", credentials, re.ASCII):
        raise AskgraphError("--credentials takes the name of an environment variable.")
    endpoint = Endpoint(
        checked_url(url),
        default_graph=default_graph,
        search_url=search_url and checked_url(search_url),
        credentials=credentials,
        is_public=bool(_PUBLIC_HOSTS.fullmatch(urlsplit(url).hostname or "")),
    )
    client = _client(endpoint)
    if not client.has_triples():
        raise AskgraphError("The endpoint answers, but has no triples. Check --default-graph.")
    endpoint = replace(endpoint, is_virtuoso=client.server.startswith("Virtuoso"))
    counts, is_whole = _survey(endpoint)
    survey, examples = Survey(list(counts), is_whole), _examples(endpoint, counts)
    dialect = dialect or recognise_dialect(examples)
    endpoint = _with_features(endpoint, dialect, examples)
    relations = fetch_vocabulary(_client(endpoint), dialect, survey)
    add_endpoint(name, f"The graph {folder.name}", dialect, endpoint.to_json())
    (folder / CACHE_FILE).unlink(missing_ok=True)
    save_vocabulary(folder, url, relations, survey)
    return open_graph(name)


def _client(endpoint: Endpoint) -> Client:
    return Client(endpoint, Deadline(_PATIENCE * settings.deadline()))


def _survey(endpoint: Endpoint) -> tuple[Counter[str], bool]:
    """How often the graph's first triples use each predicate, and whether those were all."""
    large = _SURVEY_BY_VIRTUOSO if endpoint.is_virtuoso else _SURVEY
    for size in (_SMALL_SURVEY,) if endpoint.is_public else (large, _SMALL_SURVEY):
        try:
            table = _client(endpoint).select(
                f"SELECT ?p (COUNT(*) AS ?count) WHERE {{ {limited('?s ?p ?o', size, '?p')} }}"
                f" GROUP BY ?p ORDER BY DESC(?count) LIMIT {_MOST_PREDICATES}"
            )
            break
        except ServiceError:
            if size == _SMALL_SURVEY:
                raise
    counts = {row["p"].value: int(row["count"].value) for row in table.named_rows()}
    is_whole = table.complete and sum(counts.values()) < size and len(counts) < _MOST_PREDICATES
    own = {iri: count for iri, count in counts.items() if not iri.startswith(_VIRTUOSO_OWN)}
    return Counter(own), is_whole


def _examples(endpoint: Endpoint, counts: Counter[str]) -> list[Quad]:
    """A triple for each common predicate, repeated in proportion to its use."""
    writer, predicates = Writer(PLAIN, endpoint), []
    # Part of a graph may be all labels, which show no dialect, so Wikidata's mark is sought too.
    for iri in (WIKIDATA.instance_of, *dict(counts.most_common(_PREDICATES_SEEN))):
        with suppress(ValueError):
            predicates.append(writer.iri(iri))
    probes = (limited(f"?s {name} ?o", 1, f"?s ({name} AS ?p)") for name in predicates)
    table = _client(endpoint).select(writer.with_prefixes(f"SELECT * WHERE {{ {union(probes)} }}"))
    return [
        Quad(subject, predicate, subject)
        for row in table.named_rows()
        if isinstance(subject := row["s"], NamedNode) and _VIRTUOSO_OWN not in subject.value
        if isinstance(predicate := row["p"], NamedNode)
        for _ in range(1 + _EXAMPLES * counts[predicate.value] // max(counts.total(), 1))
    ]


def _with_features(endpoint: Endpoint, dialect: Dialect, examples: Sequence[Quad]) -> Endpoint:
    """Notes which optional predicates the graph lacks, so that no query asks for them."""
    writer = Writer(dialect, endpoint)
    optional = [*dialect.labels, *dialect.aliases, *dialect.descriptions, *dialect.demonyms]
    optional += shown_predicates(dialect)
    optional += [SITELINKS, PRECISION, UNIT] if dialect is WIKIDATA else []
    optional += [REDIRECTS, DISAMBIGUATES, *PAGE_LINKS] if dialect is DBPEDIA else []
    probes = (
        limited(f"?s {name} ?o", _EXAMPLES if iri in dialect.labels else 1, f"({name} AS ?p) ?o")
        for iri in optional
        for name in [writer.iri(iri)]
    )
    sparql = writer.with_prefixes(f"SELECT * WHERE {{ {union(probes)} }}")
    rows = list(_client(endpoint).select(sparql).named_rows())
    used = {row["p"].value for row in rows}
    endpoint = replace(endpoint, unused=tuple(iri for iri in optional if iri not in used))
    if dialect is not PLAIN:
        return replace(endpoint, languages=WIKIDATA_LANGUAGES if dialect is WIKIDATA else ("en",))
    labels = [row["o"] for row in rows if row["p"].value in dialect.labels]
    tags = Counter(label.language or "" for label in labels if isinstance(label, Literal))
    english = sorted((tag for tag in tags if tag.partition("-")[0] in ("en", "")), reverse=True)
    languages = english or [tag for tag, _ in tags.most_common(1)]
    # A sample may miss a language, so the two likeliest are always asked for.
    languages = list(dict.fromkeys((*languages[: _MOST_LANGUAGES - 1], "en", "")))
    spaces = Counter(re.sub(r"[^/#:]*$", "", quad.subject.value) for quad in examples)  # type: ignore[union-attr]
    return replace(
        endpoint,
        languages=tuple(languages),
        namespace=max(spaces, key=spaces.__getitem__, default=""),
    )
