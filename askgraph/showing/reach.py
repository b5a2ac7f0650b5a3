"""The things that an answer's query passes through, on an embedded graph."""

from dataclasses import dataclass
from itertools import accumulate

from askgraph.feedback.chains import as_chain
from askgraph.graphs.edges import Ids
from askgraph.graphs.walk import Walker
from askgraph.query.lexing import lex_query
from askgraph.query.model import Among, Query
from askgraph.result import Result


def query_of(result: Result) -> Query | None:
    """Taught or typed SPARQL has one only if it is a plain chain of relations.

    A guess has none, as its query does not lead to it.
    """
    if result.reading is None or not result.answers or result.inferred:
        return None
    return result.reading.query or as_chain(lex_query(result.sparql))


@dataclass(frozen=True)
class Reach:
    query: Query
    sets: tuple[Ids, ...]
    """The things before each operation, and after the last."""

    @classmethod
    def of(cls, query: Query, walker: Walker) -> "Reach":
        """For a "no", it leaves out the failed test, and so reaches what the graph does state."""
        sets = tuple(accumulate(query.operations, walker.apply, initial=walker.nodes(query.start)))
        test = query.operations[-1] if query.head == "ask" and query.operations else None
        if isinstance(test, Among) and not len(sets[-1]):
            return cls(Query(query.start, query.operations[:-1], "ask"), sets[:-1])
        return cls(query, sets)
