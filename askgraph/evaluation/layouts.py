"""Makes an example of a record, in the layout of whichever benchmark it is from."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from askgraph.evaluation.examples import DETAILS, Example, Topic
from askgraph.graphs.subgraph import Subgraph, is_nameless
from askgraph.query.dialects import FREEBASE

Record = Mapping[str, Any]

_QUESTION = ("question", "RawQuestion", "qText", "utterance")
_ID = ("id", "ID", "QuestionId", "qid", "qId")
_ANSWERS = ("answers", "answer", "a_entity")
_SPARQL = ("sparql", "sparql_query", "Sparql")
# Of an answer in WebQSP, GrailQA, ComplexWebQuestions or GraftNet: its name, or else its id.
_ANSWER_NAME = (
    *("EntityName", "entity_name", "answer", "text"),
    *("AnswerArgument", "answer_argument", "answer_id", "kb_id"),
)
_TARGET = re.compile(r'\(description (?:"((?:[^"\\]|\\.)*)"|([^\s()"]+))\)')
_MID = re.compile(r"\bns:([mg]\.[0-9a-z_]+)")


def example_of(record: Record, place: str) -> Example:
    """Raises KeyError, TypeError, AttributeError or ValueError for a record of no known layout."""
    number = place.rpartition(" ")[2]
    if isinstance(record.get("question"), list):
        return _qald_example(record, place, number)
    if not (question := text_of(_first(record, _QUESTION) or "")):
        raise KeyError('"question"')
    parses = record.get("Parses") or [record]
    sparql = text_of(_first(parses[0], _SPARQL) or "") or None
    return Example(
        question=question,
        sparql=sparql,
        answers=_answers(record),
        id=id_of(record) or number,
        kind=str(_first(record, ("kind", "compositionality_type", "level")) or ""),
        by_name=True,
        place=place,
        topics=tuple(dict.fromkeys(_topics(record, sparql))),
        subgraph=None if record.get("graph") is None else _subgraph(record["graph"]),
    )


def id_of(record: Record) -> str:
    found = _first(record, _ID)
    return "" if found is None else text_of(found)


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float | Decimal):
        raise TypeError(value)
    # JSON can spell half of a surrogate pair, which no store or file can hold.
    return str(value).strip().encode(errors="replace").decode()


def names_of(value: object) -> list[str]:
    """One answer or a list of them, each a text or an object."""
    items = value if isinstance(value, list) else [value]
    named = (_answer_name(item) if isinstance(item, dict) else item for item in items)
    return [name for item in named if item is not None and (name := text_of(item))]


def _answer_name(answer: Record) -> object:
    if not answer.keys() & set(_ANSWER_NAME):
        raise KeyError("name in one of its answers")
    return _first(answer, _ANSWER_NAME)


def _first(record: Record, keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def _answers(record: Record) -> frozenset[str] | None:
    if "Parses" in record:  # The answer of any parse is right.
        return frozenset(name for parse in record["Parses"] for name in names_of(parse["Answers"]))
    if "targetValue" in record:
        found = _TARGET.findall(record["targetValue"])
        return frozenset(re.sub(r"\\(.)", r"\1", quoted) or bare for quoted, bare in found)
    answers = _first(record, _ANSWERS)
    return None if answers is None else frozenset(names_of(answers))


def _topics(record: Record, sparql: str | None) -> Iterator[Topic]:
    if record.get("q_entity") is not None:
        for name in names_of(record["q_entity"]):
            yield _freebase_topic(name, name) if is_nameless(name) else Topic(name)
    elif record.get("topic_entity"):
        yield from (
            _freebase_topic(name, mid) for mid, name in sorted(record["topic_entity"].items())
        )
    elif "Parses" in record:
        for parse in record["Parses"]:
            if parse.get("TopicEntityMid"):
                yield _freebase_topic(parse.get("TopicEntityName"), parse["TopicEntityMid"])
    elif "graph_query" in record:
        for node in record["graph_query"]["nodes"]:
            if node["node_type"] == "entity":
                yield _freebase_topic(node["friendly_name"], node["id"])
    elif "utterance" in record and "/view/en/" in (url := record.get("url") or ""):
        yield Topic(text_of(url.rpartition("/")[2]).replace("_", " "))
    elif "compositionality_type" in record:  # Its topics are by convention its query's entities.
        yield from (_freebase_topic("", mid) for mid in _MID.findall(sparql or ""))


def _freebase_topic(name: object, mid: str) -> Topic:
    iri = FREEBASE + mid if is_nameless(mid) else ""
    return Topic(text_of(name or mid), iri)


def _subgraph(triples: Any) -> Subgraph:
    if not isinstance(triples, list) or not all(
        isinstance(triple, list) and len(triple) == 3 for triple in triples
    ):
        raise ValueError('has a "graph" that is not a list of [subject, relation, object]')
    raw = Subgraph.of(_as_texts(triples))
    names, relations = tuple(map(text_of, raw.names)), tuple(map(text_of, raw.relations))
    tidy = Subgraph(names, relations, raw.triples)
    # Tidying may have made two names one.
    return raw if (names, relations) == (raw.names, raw.relations) else Subgraph.of(tidy)


def _as_texts(triples: list[list[Any]]) -> Iterator[list[str]]:
    for triple in triples:
        is_text = type(triple[0]) is type(triple[1]) is type(triple[2]) is str
        yield triple if is_text else list(map(text_of, triple))


def _qald_example(record: Record, place: str, number: str) -> Example:
    texts = [
        text["string"].strip()
        for text in record["question"]
        if text.get("language", "en").strip().lower().partition("-")[0] == "en"
    ]
    if not texts or not texts[0]:
        raise KeyError('text with "language": "en"')
    results = record.get("answers")
    return Example(
        question=texts[0],
        sparql=((record.get("query") or {}).get("sparql") or "").strip() or None,
        answers=None if results is None else frozenset(_qald_answers(results)),
        id=str(record.get("id", number)),
        kind=str(record.get("kind") or ""),
        place=place,
        details={name: str(record[name]) for name in DETAILS if record.get(name)},
    )


def _qald_answers(results: list[dict[str, Any]]) -> Iterator[str]:
    """The first column, as with the answers that askgraph gives."""
    for result in results:
        if result.get("boolean") is not None:
            yield str(result["boolean"]).lower()
            continue
        variables = result.get("head", {}).get("vars") or ()
        rows = result["results"].get("bindings", ())
        # Some published files list variables that their rows do not use.
        used = dict.fromkeys(variable for row in rows for variable in row)
        first = next((variable for variable in (*variables, *used) if variable in used), None)
        yield from (str(row[first]["value"]) for row in rows if first in row)
