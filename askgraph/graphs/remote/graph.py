"""A graph behind a SPARQL endpoint."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph, Relation
from askgraph.graphs.manifest import Manifest
from askgraph.graphs.remote.cache import Cache
from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.endpoint import Endpoint
from askgraph.graphs.remote.limits import Deadline
from askgraph.graphs.remote.view import RemoteView
from askgraph.graphs.remote.vocabulary import (
    Survey,
    fetch_vocabulary,
    save_vocabulary,
    saved_vocabulary,
)
from askgraph.query.dialects import DIALECTS

CACHE_FILE = "replies.sqlite"
_VOCABULARY_LIFE = 90 * 86_400
_VOCABULARY_PATIENCE = 4
"""In deadlines. The list of relations is large, and is fetched once."""


class RemoteGraph(Graph):
    """Opening one contacts nothing."""

    uses_cache = True

    def __init__(self, name: str, folder: Path, manifest: Manifest) -> None:
        self.name, self.title, self.folder = name, manifest.title, folder
        self.dialect = DIALECTS[manifest.dialect]
        try:
            self.endpoint = Endpoint.from_json(manifest.endpoint or {})
        except TypeError as error:
            raise AskgraphError(f"The graph {name} is damaged. Connect it again.") from error

    def view(self) -> RemoteView:
        cache = Cache(self.folder / CACHE_FILE, settings.cache_seconds(), settings.cache_bytes())
        deadline = Deadline(settings.deadline())
        return RemoteView(
            self,
            Client(self.endpoint, deadline, cache if self.uses_cache and cache.seconds else None),
        )

    @cached_property
    def relations(self) -> Mapping[str, Relation]:
        saved = saved_vocabulary(self.folder, self.endpoint.url)
        if saved and saved.age < _VOCABULARY_LIFE:
            return saved.relations
        survey = saved.survey if saved else Survey((), is_whole=False)
        client = Client(self.endpoint, Deadline(_VOCABULARY_PATIENCE * settings.deadline()))
        try:
            # A service that is down is found out within one deadline, not four.
            Client(self.endpoint, Deadline(settings.deadline())).has_triples()
            relations = fetch_vocabulary(client, self.dialect, survey)
        except AskgraphError:
            if saved:  # An old list still serves, and keeps cached answers working offline.
                return saved.relations
            raise
        save_vocabulary(self.folder, self.endpoint.url, relations, survey)
        return relations
