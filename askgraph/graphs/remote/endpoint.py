"""Where a remote graph is served, and what its services offer."""

import os
import re
from base64 import b64encode
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.manifest import Manifest
from askgraph.query.dialects import DBPEDIA, WIKIDATA

WIKIDATA_LANGUAGES = ("en", "mul")
_WIKIDATA_URLS = "https://query.wikidata.org/sparql https://query-next.wikidata.org/sparql"


@dataclass(frozen=True)
class Endpoint:
    url: str
    fallbacks: tuple[str, ...] = ()
    """Other addresses of the same graph, tried in order."""
    default_graph: str = ""
    search_url: str = ""
    """MediaWiki's api.php for the Wikidata dialect, otherwise a DBpedia Lookup."""
    credentials: str = ""
    """The name of the environment variable that holds them, never its value."""
    is_public: bool = False
    is_virtuoso: bool = False
    unused: tuple[str, ...] = ()
    """Predicates for names, popularity and values that the graph is known to lack."""
    languages: tuple[str, ...] = ("en",)
    """Of its labels, the preferred one first. An empty one stands for no language."""
    namespace: str = ""
    """Of a plain graph's entities, for finding those that have no label."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Endpoint":
        lists: dict[str, Any] = {k: tuple(v) for k, v in fields.items() if isinstance(v, list)}
        return cls(**(fields | lists))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def urls(self) -> tuple[str, ...]:
        return (self.url, *self.fallbacks)

    def used(self, *predicates: str) -> list[str]:
        return [predicate for predicate in predicates if predicate not in self.unused]

    def authorization(self) -> dict[str, str]:
        """The header for USER:PASSWORD or for a bearer token."""
        if not self.credentials:
            return {}
        secret = os.environ.get(self.credentials, "").strip()
        if ":" in secret:
            return {"Authorization": "Basic " + b64encode(os.fsencode(secret)).decode()}
        if not re.fullmatch(r"[!-~]+", secret):
            raise AskgraphError(
                "The variable that --credentials names must hold USER:PASSWORD or a token."
            )
        return {"Authorization": f"Bearer {secret}"}


def checked_url(url: str) -> str:
    """The messages leave the address out, as it may hold a password."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        (parts.hostname or "").encode("idna")
    except ValueError:
        is_valid = False
    if not is_valid or not re.fullmatch(r"[!-~]+", url):
        raise AskgraphError("A service's address must be an http:// or https:// URL, in ASCII.")
    if "@" in parts.netloc:
        raise AskgraphError(
            "Keep credentials out of the address. Put them in an environment variable, and name "
            "that with --credentials."
        )
    return url


def built_in_endpoints() -> dict[str, Manifest]:
    """Wikidata and DBpedia, at the addresses in the settings."""
    url, *fallbacks = _urls("WIKIDATA_ENDPOINTS", _WIKIDATA_URLS)
    wikidata = Endpoint(
        url,
        tuple(fallbacks),
        search_url=_search_url("WIKIDATA_SEARCH", "https://www.wikidata.org/w/api.php"),
        is_public=True,
        languages=WIKIDATA_LANGUAGES,
    )
    url, *fallbacks = _urls("DBPEDIA_ENDPOINTS", "https://dbpedia.org/sparql")
    dbpedia = Endpoint(
        url,
        tuple(fallbacks),
        default_graph="http://dbpedia.org",
        search_url=_search_url("DBPEDIA_SEARCH", "https://lookup.dbpedia.org/api/search"),
        is_public=True,
        is_virtuoso=True,
        unused=DBPEDIA.aliases,
    )
    return {
        "wikidata": Manifest("Wikidata", WIKIDATA.name, endpoint=wikidata.to_json()),
        "dbpedia": Manifest("DBpedia", DBPEDIA.name, endpoint=dbpedia.to_json()),
    }


def _urls(name: str, default: str) -> list[str]:
    return settings.setting(name).replace(",", " ").split() or default.split()


def _search_url(name: str, default: str) -> str:
    url = settings.setting(name, default)
    return "" if url == "off" else url
