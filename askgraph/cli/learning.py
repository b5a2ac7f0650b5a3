"""Draws the learning curve of `askgraph eval --learn` in the terminal."""

from askgraph.cli.output import say, say_json, say_table
from askgraph.repair.learning import Learning

_ROWS = 10
_BAR_WIDTH = 20


def show_learning(learning: Learning, as_json: bool) -> None:
    if as_json:
        say_json(learning.to_json())
        return
    rows = [("Questions", "Corrections", "F1 so far, with feedback", "Without feedback")]
    for questions, corrections, *scores in learning.curve(_ROWS):
        rows.append((str(questions), str(corrections), _bar(scores[0]), _bar(scores[1])))
    say_table(rows)
    if learning.uncorrected:
        say(f"Misses without a usable query to teach: {learning.uncorrected}.")


def _bar(share: float) -> str:
    return f"{('#' * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, '.')} {share:.1%}"
