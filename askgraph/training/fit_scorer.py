"""Fits the ranker with a listwise loss, and the judge on rankings that it has not seen."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from askgraph.parsers.models import Scorer, Trees
from askgraph.parsers.scoring import Verdict
from askgraph.training.supervision import RIGHT, Marked

_Array = NDArray[np.float64]
_COMMON = {
    "verbose": -1,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "max_bin": 63,
}
_RANKER = {
    "num_leaves": 48,
    "learning_rate": 0.06,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 0.5,
}
_JUDGE = {
    "objective": "multiclass",
    "num_class": len(Verdict),
    "num_leaves": 20,
    "learning_rate": 0.05,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "min_data_in_leaf": 30,
}
_JUDGE_ROUNDS = 200
_FEWEST_QUESTIONS = 5


def fit_scorer(
    questions: Sequence[Marked], rounds: int, seed: int, start: Scorer | None = None
) -> Scorer:
    """Train from nothing, or add trees to `start`."""
    old_ranker, old_judge = (start.ranker, start.judge) if start else (None, None)
    halves = (questions[::2], questions[1::2])
    rows, verdicts, weights = [], [], []
    for taught, held_out in (halves, halves[::-1]):
        ranker = fit_ranker(taught, rounds // 2, seed, old_ranker)
        for question in held_out:
            scores = ranker.predict(question.table.rows)
            rows.append(question.table.for_judge(scores))
            verdicts.append(_verdict(question, question.table.ranked(scores)[0][0]))
            weights.append(question.weight)
    data = lightgbm.Dataset(np.array(rows), np.array(verdicts), weight=np.array(weights))
    judge = _boost(_JUDGE, data, _JUDGE_ROUNDS // (4 if start else 1), seed, old_judge)
    return Scorer(fit_ranker(questions, rounds, seed, old_ranker), judge)


def _verdict(question: Marked, best: int) -> Verdict:
    if question.is_unanswerable:
        return Verdict.UNANSWERABLE
    return Verdict.RIGHT if question.f1[best] >= RIGHT else Verdict.WRONG


def fit_ranker(questions: Sequence[Marked], rounds: int, seed: int, start: Trees | None) -> Trees:
    """Maximise the softmax probability of each question's gold candidates, taken together."""
    usable = [q for q in questions if q.gold.any() and q.rival.any()]
    if len(usable) < _FEWEST_QUESTIONS and start is not None:
        return start
    kept = [q.gold | q.rival for q in usable]
    sizes = np.array([mask.sum() for mask in kept])
    firsts = sizes.cumsum() - sizes
    gold = np.concatenate([q.gold[mask] for q, mask in zip(usable, kept, strict=True)])
    weights = np.repeat([q.weight for q in usable], sizes)

    def softmax(scores: _Array) -> _Array:
        odds: _Array = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        return odds / np.add.reduceat(odds, firsts).repeat(sizes)

    def loss(scores: _Array, _: object) -> tuple[_Array, _Array]:
        predicted, wanted = softmax(scores), softmax(np.where(gold, scores, -1e9))
        return weights * (predicted - wanted), weights * np.maximum(
            predicted * (1 - predicted), 1e-6
        )

    rows = np.vstack([q.table.rows[mask] for q, mask in zip(usable, kept, strict=True)])
    return _boost({**_RANKER, "objective": loss}, lightgbm.Dataset(rows, gold), rounds, seed, start)


def _boost(
    settings: dict[str, Any], data: lightgbm.Dataset, rounds: int, seed: int, start: Trees | None
) -> Trees:
    settings = {**_COMMON, **settings, "seed": seed}
    booster = lightgbm.train(settings, data, rounds, init_model=start.booster if start else None)
    return Trees(booster.model_to_string())
