"""Links names on an endpoint: one look-up, then every other means for what that missed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from askgraph.graphs.base import Caption, Match, NameKind, Table
from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.failures import ServiceError
from askgraph.graphs.remote.guesses import corrections
from askgraph.graphs.remote.lookup import MOST_MATCHES, NameQuery, interleaved, likely_spellings
from askgraph.graphs.remote.search import Hit, searches
from askgraph.graphs.remote.transport import in_background
from askgraph.graphs.remote.writing import Writer
from askgraph.query.dialects import DBPEDIA, Dialect
from askgraph.query.model import Term

_NAMESAKES = 25
_MOST_SEARCH_CALLS = 3
_SHORTEST_CORRECTED = 5
# Sitelinks, or triples. A name that something this well known goes by needs no search.
_WELL_KNOWN = 25


class Finder:
    def __init__(self, client: Client, dialect: Dialect, note_gap: Callable[[str], None]) -> None:
        self.client, self.dialect, self.note_gap = client, dialect, note_gap
        self.captions: dict[Term, Caption] = {}
        self._exact: dict[str, list[Match]] = {}

    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        found, was_cut = self._look_up(texts)
        if was_cut:  # Names with thousands of bearers have crowded the rare ones out.
            found |= self._look_up([t for t in texts if len(found.get(t, ())) < _NAMESAKES])[0]
        self._exact |= found
        return {text: found.get(text, [])[:_NAMESAKES] for text in texts}

    def _look_up(self, texts: Sequence[str]) -> tuple[dict[str, list[Match]], bool]:
        query = self._new_query()
        query.add_names(likely_spellings(texts))
        if not query.routes:
            return {}, False
        table = self.client.select(query.sparql())
        return self._read(query, table), len(table.rows) >= MOST_MATCHES

    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        """A failure here is noted, not raised: what look-up found may be enough."""
        texts = [text for text in texts if text.isprintable() and not self._is_settled(text)]
        missed = [text for text in texts if not self._exact.get(text)]
        hits = self._call_services(missed, [text for text in texts if text not in missed])
        query = self._new_query()
        texts_by_iri = defaultdict(list)
        for text in hits:
            for hit in hits[text]:
                texts_by_iri[hit.term.value].append(text)
        query.add_entities(texts_by_iri)
        long_enough = (text for text in missed if len(text) >= _SHORTEST_CORRECTED)
        query.add_labels(interleaved({text: corrections(text) for text in long_enough}))
        for text in texts if self.client.endpoint.is_virtuoso else ():
            query.add_text_search(text)
        found = {}
        try:
            if query.routes:
                table = self.client.select(query.sparql(), self.client.deadline.share(0.3))
                found = self._read(query, table)
        except ServiceError as failure:
            self._note_failure(failure)
        return {text: _merged(found.get(text, []), hits.get(text, [])) for text in texts}

    def _is_settled(self, text: str) -> bool:
        # Wikipedia gives a bare title to the best-known bearer, or to a list of all of them.
        least = 0 if self.dialect is DBPEDIA else _WELL_KNOWN
        return any((match.popularity or 0) >= least for match in self._exact.get(text, ()))

    def _call_services(self, missed: list[str], ambiguous: list[str]) -> dict[str, list[Hit]]:
        calls = searches(self.client, self.dialect, missed, ambiguous)[:_MOST_SEARCH_CALLS]
        hits: dict[str, list[Hit]] = defaultdict(list)
        for text, reply in [(text, in_background(call)) for text, call in calls]:
            try:
                hits[text] += reply.result()
            except ServiceError as failure:
                self._note_failure(failure)
        return hits

    def _note_failure(self, failure: ServiceError) -> None:
        self.note_gap(f"The search for names failed, so only exact ones were found. {failure}")

    def _new_query(self) -> NameQuery:
        return NameQuery(Writer(self.dialect, self.client.endpoint))

    def _read(self, query: NameQuery, table: Table) -> dict[str, list[Match]]:
        if not table.complete:
            self.note_gap("The endpoint's row limit cut the list of names short.")
        found = query.read(table)
        self.captions |= query.captions
        return found


def _merged(described: list[Match], hits: list[Hit]) -> list[Match]:
    """Adds the names that the service matched. Its order stands in for unknown popularity."""
    known = {match.term: match.popularity for match in described}
    order: dict[Term, float] = {hit.term: 1 / place for place, hit in enumerate(hits, 1)}
    named = [Match(hit.term, hit.name, NameKind.ALIAS, None) for hit in hits if hit.name]
    return [
        match._replace(popularity=known.get(match.term) or order.get(match.term))
        for match in described[: 3 * _NAMESAKES] + named
    ]
