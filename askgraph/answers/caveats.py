"""Says what an endpoint's answer rests on: how old it is, and what failed on the way to it."""

from dataclasses import replace

from askgraph.graphs.base import View
from askgraph.literals import duration_text
from askgraph.result import Result


def with_caveats(result: Result, view: View) -> Result:
    """After a failure, an answer is unsure and incomplete, and the lack of one is an error."""
    if view.gaps and result.status == "no_answer":
        return replace(result, status="error", message=" ".join(view.gaps), complete=False)
    notes = [result.message, *view.gaps]
    if view.age is not None:
        notes.append(f"This was fetched {duration_text(view.age)} ago, and came from the cache.")
    return replace(
        result,
        status="unsure" if view.gaps else result.status,
        message=" ".join(filter(None, notes)),
        complete=result.complete and not view.gaps,
        age=view.age,
    )
