"""Writes a question as a record of QALD JSON."""

import re
from collections.abc import Sequence
from typing import Any

from askgraph.query.lexing import lex_query

_IRI = re.compile(r"(https?://|urn:)\S+")


def qald_record(
    number: str, question: str, sparql: str, answers: Sequence[str] | None
) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": number,
        "question": [{"language": "en", "string": question}],
        "query": {"sparql": sparql} if sparql else {},
    }
    if answers and sparql and lex_query(sparql).body[0].keyword == "ASK":
        record["answers"] = [{"head": {}, "boolean": answers[0] == "true"}]
    elif answers is not None:
        bindings = [
            {"answer": {"type": "uri" if _IRI.fullmatch(answer) else "literal", "value": answer}}
            for answer in answers
        ]
        record["answers"] = [{"head": {"vars": ["answer"]}, "results": {"bindings": bindings}}]
    return record
