"""The search services: MediaWiki's API for Wikidata, and Lookup for DBpedia."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.failures import ServiceError
from askgraph.graphs.spelling import name_words
from askgraph.query.dialects import WD, WIKIDATA, Dialect

_HITS = "15"
_HIGHLIGHT = re.compile("</?B>", re.IGNORECASE)


class Hit(NamedTuple):
    term: NamedNode
    name: str = ""
    """The name that matched, if the service says."""


Search = Callable[[], list[Hit]]


def searches(
    client: Client, dialect: Dialect, missed: Sequence[str], ambiguous: Sequence[str]
) -> list[tuple[str, Search]]:
    """The calls worth making for each text, the most useful first.

    Nothing goes by the `missed` names. Something goes by the `ambiguous` ones, but they may also
    be part of a better-known name.
    """
    if not client.endpoint.search_url:
        return []
    if dialect is WIKIDATA:
        plan = [(text, call) for text in missed for call in (_by_prefix, _by_words)]
        plan += [(text, _by_words) for text in ambiguous]
    else:
        plan = [(text, _in_lookup) for text in (*missed, *ambiguous)]
    return [(text, partial(call, client, text)) for text, call in plan if name_words(text)]


def _plain_words(text: str) -> str:
    """Without search syntax. In lower case, AND, OR and NOT are words like any other."""
    return " ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.lower()))


def _by_prefix(client: Client, text: str) -> list[Hit]:
    def read(reply: Any) -> list[Hit]:
        return [
            Hit(NamedNode(hit.get("concepturi") or WD + hit["id"]), str(hit["match"]["text"]))
            for hit in _unless_error(reply)["search"]
        ]

    parameters = {"action": "wbsearchentities", "search": text, "type": "item", "limit": _HITS}
    return client.search(parameters | {"language": "en", "uselang": "en", "format": "json"}, read)


def _by_words(client: Client, text: str) -> list[Hit]:
    def read(reply: Any) -> list[Hit]:
        return [
            Hit(NamedNode(WD + hit["title"])) for hit in _unless_error(reply)["query"]["search"]
        ]

    parameters = {"action": "query", "list": "search", "srsearch": _plain_words(text)}
    return client.search(parameters | {"srlimit": _HITS, "format": "json"}, read)


def _unless_error(reply: Any) -> Any:
    """MediaWiki reports its errors with HTTP 200."""
    if error := reply.get("error"):
        raise ServiceError(f"The search service reports an error: {str(error['code'])[:80]}.")
    return reply


def _in_lookup(client: Client, text: str) -> list[Hit]:
    def read(reply: Any) -> list[Hit]:
        hits = []
        for document in reply["docs"]:
            # Any field may be absent. Only names with a highlight matched.
            matched = [name for name in document.get("redirectlabel", ()) if "<B>" in name]
            for name in ["", *matched[:3]]:
                with suppress(KeyError, IndexError, ValueError):
                    hits.append(Hit(NamedNode(document["resource"][0]), _HIGHLIGHT.sub("", name)))
        return hits

    return client.search({"query": _plain_words(text), "maxResults": _HITS, "format": "JSON"}, read)
