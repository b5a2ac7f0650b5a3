"""Says in plain English what a query asks."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from askgraph.query.dialects import PQ, PS, P, property_form
from askgraph.query.model import (
    Among,
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    Measure,
    NameMatches,
    Operation,
    Query,
    Step,
    Term,
    Top,
)

_AMOUNTS = {"<": "less than", "<=": "at most", "=": "exactly", ">=": "at least", ">": "more than"}
_TIMES = {"<": "before", "<=": "in or before", "=": "in", ">=": "in or after", ">": "after"}
_ENDS_IN_PREPOSITION = re.compile(r"\b(by|of|in|at|to|from|with|for|on|after|as)$")
# "has genre" and "in language" read best as plain nouns.
_BEFORE_NOUN = re.compile(
    r"^(has|in) (?!.*(\b(by|of|in|at|to|from|with|for|on|as)|ed)$)(?=\S+( \S+)?$)"
)
_IS_VERB = re.compile(
    r"(shares|follows|replaces|depicts|contains|has|owns|uses)\b"
    r"|[a-z]+[^su]s (to|in|at|for|with|on|from|into)$"
)


def to_english(
    query: Query, name: Callable[[Term], str], relation_name: Callable[[str], str]
) -> str:
    """`name` labels an entity, and `relation_name` a predicate.

    >>> from pyoxigraph import Literal
    >>> to_english(Query((Literal("Peru"),), (Follow(Step("capital")),)), lambda t: t.value, str)
    'The capital of Peru'
    """
    text = _Wording(name, relation_name).query(query)
    return text[0].upper() + text[1:]


@dataclass(frozen=True)
class _Wording:
    name: Callable[[Term], str]
    relation_name: Callable[[str], str]

    def query(self, query: Query) -> str:
        text, operations = self._either(query.start), query.operations
        test = operations[-1] if query.head == "ask" and operations else None
        is_restricted = False
        for operation in operations[:-1] if isinstance(test, Among) else operations:
            if condition := self._condition(operation):
                text += f"{' and' if is_restricted else ','} {condition}"
            else:
                text = self._move(operation, f"({text})" if is_restricted else text)
            is_restricted = bool(condition)
        if isinstance(test, Among) and not test.negated and (fact := self._one_fact(query, test)):
            return fact
        if isinstance(test, Among):
            return f"is {self._either(test.things)}{' not' * test.negated} among {text}?"
        if query.head == "ask":
            return f"is there a match for: {text}?"
        for column in query.columns:
            text += f", each with its {self._measure(column)}"
        return {"count": "how many: ", "year": "the year of "}.get(query.head, "") + text

    def _one_fact(self, query: Query, test: Among) -> str:
        """A yes/no question about one edge, which reads best from its subject."""
        match query.operations:
            case (Follow(step), Among()):
                ends = self._either(query.start), self._either(test.things)
                subject, value = ends[::-1] if step.inverse else ends
                label = self._label(step)
                if _IS_VERB.match(label):
                    return f"is it true that {subject} {label} {value}?"
                if self._is_passive(step):
                    return f"is {subject} {label} {value}?"
                return f"is {value} the {label} of {subject}?"
        return ""

    def _either(self, terms: tuple[Term, ...]) -> str:
        return " or ".join(map(self.name, terms))

    def _label(self, step: Step) -> str:
        return _BEFORE_NOUN.sub("", self.relation_name(step.relation).removeprefix("is "))

    def _move(self, operation: Operation, text: str) -> str:
        if isinstance(operation, Instances):
            return f"every {text}"
        if isinstance(operation, Top):
            return f"{self._top(operation)}, among {text}"
        assert isinstance(operation, Follow)
        step, label = operation.step, self._label(operation.step)
        form = property_form(step.relation)
        if form == P:
            return f"the subject of {text}" if step.inverse else f"the {label} records of {text}"
        if form in (PS, PQ) and step.inverse:
            return f"the records whose {label} is {text}"
        if form in (PS, PQ):
            return f"the {label} in {text}"
        if step.inverse:
            return f"everything {self._having(step, text)}"
        if not (_IS_VERB.match(label) or self._is_passive(step)):
            return f"the {label} of {text}"
        subject = f"({text})" if text.startswith(("what ", "everything ")) else text
        return f"what {subject} {'is ' * (not _IS_VERB.match(label))}{label}"

    def _is_passive(self, step: Step) -> bool:
        return _ENDS_IN_PREPOSITION.search(self._label(step)) is not None

    def _having(self, step: Step, value: str, negated: bool = False) -> str:
        """Describes the subjects of the step's relation that have this value."""
        label, verb = self._label(step), "is not" if negated else "is"
        if _IS_VERB.match(label):
            return f"that {'never ' * negated}{label} {value}"
        if self._is_passive(step):
            return f"that {verb} {label} {value}"
        return f"whose {label} {verb} {value}"

    def _condition(self, operation: Operation) -> str:
        match operation:
            case Has(path, targets, negated):
                text = self._either(targets)
                for step in reversed(path[1:]):
                    text = self._move(Follow(step.flipped()), text).replace("every", "some", 1)
                if not path[0].inverse:
                    return self._having(path[0], text, negated)
                return f"that is {'not ' * negated}{self._move(Follow(path[0].flipped()), text)}"
            case IsA(cls, negated):
                label = self.name(cls)
                article = "an" if label[:1].lower() in "aeio" else "a"
                return f"that is {'not ' * negated}{article} {label}"
            case Among(things, negated):
                return f"{'other than' if negated else 'that is'} {self._either(things)}"
            case Compare(step, operator, float() | int() as number, is_year, unit):
                amount = f"{number:.0f}" if is_year else f"{number:,.15g} {unit}".rstrip()
                comparison = (_TIMES if is_year else _AMOUNTS)[operator]
                return f"whose {self._label(step)} is {comparison} {amount}"
            case Compare(step, operator, other):
                assert not isinstance(other, float | int)
                label = self._label(step)
                return f"whose {label} is {_AMOUNTS[operator]} that of {self.name(other)}"
            case During(first, last):
                return f"that held in {first}" + (f" to {last}" if last != first else "")
            case NameMatches(text, at_start):
                return f'whose name {"starts with" if at_start else "contains"} "{text}"'
        return ""

    def _measure(self, measure: Measure) -> str:
        label = self._label(measure.step)
        if measure.step.inverse:
            things = (
                "things" if measure.of_class is None else f"{self.name(measure.of_class)} items"
            )
            label = f"{things} {self._having(measure.step, 'it')}"
        elif measure.of_class is not None:
            label = f"{label} ({self.name(measure.of_class)})"
        return f"number of {label}" if measure.count else label

    def _top(self, top: Top) -> str:
        extremes = ("earliest", "latest") if top.by_date else ("lowest", "highest")
        order = (
            f"{extremes[top.descending]} {self._measure(top.measure) if top.measure else 'value'}"
        )
        if top.offset:
            return f"number {top.offset + 1} by {order}"
        return f"the {top.limit if top.limit > 1 else 'one'} with the {order}"
