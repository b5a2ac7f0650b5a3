"""Tells a graph's dialect from some of its triples."""

import re
from collections import Counter
from collections.abc import Iterable

from pyoxigraph import Quad

from askgraph.query.dialects import DBPEDIA, DBR, PLAIN, SCHEMA, WIKIBASE, WIKIDATA, Dialect, P

# Every kind of graph uses these, Wikidata's dumps for most of their lines, so they have no vote.
_NEUTRAL = re.compile(
    rf"http://www\.w3\.org/|{SCHEMA}(name|description|about|inLanguage|isPartOf|version|dateMod)"
)


def recognise_dialect(quads: Iterable[Quad]) -> Dialect:
    """The dialect of most facts. Borrowing a few of Wikidata's terms leaves a graph plain."""
    votes: Counter[Dialect] = Counter()
    for quad in quads:
        predicate = quad.predicate.value
        if predicate.startswith((P, WIKIBASE)):
            votes[WIKIDATA] += 1
        elif str(quad.subject).startswith(f"<{DBR}"):
            votes[DBPEDIA] += 1
        elif not _NEUTRAL.match(predicate):
            votes[PLAIN] += 1
    return max((PLAIN, WIKIDATA, DBPEDIA), key=votes.__getitem__)
