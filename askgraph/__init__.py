"""Ask a knowledge graph a question in English.

import askgraph

result = askgraph.open("sample").ask("Who discovered Pluto?")
print(result.status, result.answers[0].label, result.sparql)
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from askgraph.pipeline import Pipeline


def open(graph: str = "sample", db: Path | str | None = None) -> "Pipeline":
    """A pipeline over the graph of that name; `db` names another file of corrections."""
    from askgraph.pipeline import (
        Pipeline,  # Slow to import, and `askgraph --help` needs none of it.
    )

    return Pipeline.open(graph, db)
