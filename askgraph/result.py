"""What `Pipeline.ask` returns: one immutable value that holds every step."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from askgraph.parsers.base import Reading

Status = Literal["answered", "unsure", "no_answer", "error"]
READINGS_IN_JSON = 5


@dataclass(frozen=True)
class Value:
    value: str
    """An IRI, a lexical form, true or false, or a count."""
    label: str
    description: str = ""
    is_entity: bool = False
    page: str = ""
    """The http(s) address of the entity's web page, where it has one."""
    picture: str = ""
    """The https address of a thumbnail on Wikimedia Commons, where there is one."""
    coordinates: tuple[float, float] | None = None
    """Latitude and longitude, of a place on Earth or of a point."""
    year: float | None = None
    """A date's place on a timeline, in years; 0 is 1 BCE."""


@dataclass(frozen=True)
class Span:
    """Characters `start` to `end` of the question, and their candidates, the chosen one first."""

    start: int
    end: int
    text: str
    candidates: tuple[Value, ...]


class Fact(NamedTuple):
    """One edge, by its labels."""

    subject: str
    relation: str
    value: str

    def __str__(self) -> str:
        return f"{self.subject} → {self.relation} → {self.value}"


@dataclass(frozen=True)
class Inferred:
    """Why the first answer was guessed."""

    supposed: Fact
    """The edge that the graph lacks."""
    path: tuple[Fact, ...]
    """The stated facts that suggest it. Empty if its value is only a common one."""
    onward: tuple[Fact, ...] = ()
    """The stated facts that lead from it to the answer."""

    def lines(self) -> list[tuple[str, str]]:
        """The reasoning, as a lead-in and a text for each line."""
        because = list(map(str, self.path)) or ["No path suggests it. It is only a common value."]
        onward = list(map(str, self.onward))
        parts = {"Supposing": [str(self.supposed)], "Because": because, "And then": onward}
        return [("" if n else lead, text) for lead in parts for n, text in enumerate(parts[lead])]

    def to_json(self) -> dict[str, Any]:
        return {
            "supposed": self.supposed._asdict(),
            "path": [fact._asdict() for fact in self.path],
            "onward": [fact._asdict() for fact in self.onward],
        }


@dataclass(frozen=True)
class Result:
    question: str
    graph: str
    status: Status
    message: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Value | None, ...], ...] = ()
    complete: bool = True
    reading: Reading | None = None
    """The reading whose SPARQL gave the rows."""
    readings: tuple[Reading, ...] = ()
    spans: tuple[Span, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    """The label of each id in the SPARQL, keyed as the query spells it."""
    timings: Mapping[str, float] = field(default_factory=dict)
    """Seconds for each step, in order."""
    age: float | None = None
    """For an endpoint's answer that came from the cache, its age in seconds. `message` says it."""
    inferred: Inferred | None = None
    """Set if the answers are a guess from the graph's shape, and not the SPARQL's results."""

    @property
    def answers(self) -> tuple[Value, ...]:
        """The first column, each value once, the best first."""
        return tuple(dict.fromkeys(row[0] for row in self.rows if row and row[0] is not None))

    @property
    def sparql(self) -> str:
        return self.reading.sparql if self.reading else ""

    @property
    def confidence(self) -> float:
        return self.reading.confidence if self.reading else 0.0

    @property
    def seconds(self) -> float:
        return sum(self.timings.values())

    def to_json(self) -> dict[str, Any]:
        """The object that `askgraph ask --json` prints."""
        return {
            "question": self.question,
            "status": self.status,
            "message": self.message,
            "answers": [_value_json(answer) for answer in self.answers],
            "columns": list(self.columns),
            "rows": [[cell and _value_json(cell) for cell in row] for row in self.rows],
            "complete": self.complete,
            "sparql": self.sparql,
            "confidence": round(self.confidence, 4),
            "parser": self.reading.parser if self.reading else "",
            "taught": asdict(taught) if (taught := self.reading and self.reading.taught) else None,
            "inferred": self.inferred.to_json() if self.inferred else None,
            "seconds": round(self.seconds, 4),
            "readings": [
                {
                    "sparql": reading.sparql,
                    "text": reading.text,
                    "confidence": round(reading.confidence, 4),
                    "parser": reading.parser,
                }
                for reading in self.readings[:READINGS_IN_JSON]
            ],
        }


def _value_json(value: Value) -> dict[str, str]:
    return {"value": value.value, "label": value.label}
