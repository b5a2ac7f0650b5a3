"""The parsers of one graph, by name."""

from askgraph.parsers.base import Parser
from askgraph.parsers.models import Models
from askgraph.parsers.rank import ClassifyParser, RankParser

PARSERS = ("auto", "templates", "classify", "rank")


def parsers_for(models: Models, rank: RankParser) -> dict[str, Parser]:
    """`templates` is not among them: it comes from feedback.db, with each question."""
    return {"auto": rank, "classify": ClassifyParser(models, rank.classifier), "rank": rank}
