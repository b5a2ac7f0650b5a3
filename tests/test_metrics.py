import pytest

from askgraph.errors import AskgraphError
from askgraph.evaluation.metrics import score
from askgraph.evaluation.questions import Example
from askgraph.evaluation.report import evaluate
from askgraph.result import Result, Value

OSLO = Value("http://example.org/oslo", "Oslo", is_entity=True)


def example(*answers, question="?", by_name=False):
    return Example(question, answers=frozenset(answers), by_name=by_name)


def literal(text):
    return Value(text, text)


@pytest.mark.parametrize(
    ("gold", "answer", "by_name", "f1"),
    [
        (OSLO.value, OSLO, False, 1),
        ("Oslo", OSLO, False, 0),
        ("Oslo", OSLO, True, 1),
        ("Osl", OSLO, True, 0),
        ("http://example.org/x", Value(OSLO.value, "http://example.org/x", "", True), True, 0),
        ("+35", literal("35.0"), False, 1),
        ("3.5E1", literal("35"), False, 1),
        ("12345678901234567890", literal("12345678901234567891"), False, 0),
        ("1985-04-30", literal("1985-04-30T00:00:00Z"), False, 1),
        ("1985", literal("1985-04-30"), True, 0),
        ("1985", Value("1985-01-01", "1985"), True, 0),
        ("true", literal("false"), False, 0),
    ],
)
def test_what_counts_as_the_same_answer(gold, answer, by_name, f1):
    assert score(example(gold, by_name=by_name), [answer]).f1 == f1


def test_sets_are_compared():
    answers = map(literal, ["1", "1.0", "9"])
    assert score(example("1", "2", "3", "4"), answers) == pytest.approx((1 / 2, 1 / 4, 1 / 3))


def test_no_answer_is_right_only_when_there_is_none():
    assert score(example(), []) == (1, 1, 1)
    assert score(example(), [OSLO]) == score(example("1"), []) == (0, 0, 0)


def test_a_report_counts_guesses_and_gives_errors_nothing():
    def ask(status):
        return Result("?", "g", status, rows=((OSLO,),) if status == "unsure" else ())

    report = evaluate(
        ask,
        [
            example(OSLO.value, question="unsure"),
            example(question="no_answer"),
            example(question="error"),
            example("1", question="no_answer"),
            Example("no answers given"),
        ],
    )
    assert (report.score.f1, report.skipped) == (0.5, 1)
    assert report.statuses == {"answered": 0, "unsure": 1, "no_answer": 2, "error": 1}
    assert [miss.result.status for miss in report.misses] == ["error", "no_answer"]
    with pytest.raises(AskgraphError, match="None of these questions has answers"):
        evaluate(ask, [Example("no answers given")])
