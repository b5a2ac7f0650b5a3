"""The parsers of one graph, by name."""

from askgraph.parsers.auto import AutoParser
from askgraph.parsers.base import Parser
from askgraph.parsers.models import Models
from askgraph.parsers.rank import ClassifyParser, RankParser
from askgraph.parsers.translate.parser import TranslateParser

PARSERS = ("auto", "templates", "classify", "rank", "translate")


def parsers_for(models: Models, rank: RankParser) -> dict[str, Parser]:
    """`templates` is not among them: it comes from feedback.db, with each question."""
    translate = TranslateParser(models, rank.classifier)
    classify = ClassifyParser(models, rank.classifier)
    auto = AutoParser(translate) if models.has_own_translator else rank
    return {"auto": auto, "classify": classify, "rank": rank, "translate": translate}
