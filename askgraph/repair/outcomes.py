"""What many queries lead to, found on the edge index without running their SPARQL."""

from collections.abc import Sequence
from dataclasses import replace

from askgraph.graphs.base import View
from askgraph.graphs.edges import Ids
from askgraph.graphs.walk import Walker
from askgraph.query.model import Among, Query, Term


def fetch_entities(queries: Sequence[Query], others: Sequence[Term], view: View) -> None:
    """Call this first: an endpoint's first fetch is its fullest, and is meant for entities."""
    named = [*(term for query in queries for term in query.terms()), *others]
    taken = [(term, step) for query in queries for term in query.start for step in query.steps()]
    view.fetch([Walker(view).nodes(named)], taken)


def stages(queries: Sequence[Query], view: View) -> list[list[Ids]]:
    """For each query, its start and then the things left after each operation.

    The queries advance together, so an endpoint is asked once an operation, not once a query.
    """
    walker = Walker(view)
    # An endpoint's index makes room for a term only once it has been asked for it.
    walker.nodes(term for query in queries for term in query.terms())
    walked = [[walker.nodes(query.start)] for query in queries]
    for depth in range(max((len(query.operations) for query in queries), default=0)):
        going = [
            (query.operations[depth], sets)
            for query, sets in zip(queries, walked, strict=True)
            if depth < len(query.operations)
        ]
        view.fetch(list({sets[-1].tobytes(): sets[-1] for _, sets in going}.values()))
        walker = Walker(view)
        for operation, sets in going:
            sets.append(walker.apply(sets[-1], operation))
    return walked


def yes_no_test(query: Query) -> Among | None:
    """The "is X among them?" that ends a yes/no query. It may fail without the query being void."""
    last = query.operations[-1] if query.operations else None
    return last if query.head == "ask" and isinstance(last, Among) else None


def as_list(query: Query) -> Query:
    """The query for the things that this one lists, counts or tests."""
    operations = query.operations[:-1] if yes_no_test(query) else query.operations
    return replace(query, operations=operations, head="list")
