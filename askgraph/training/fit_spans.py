"""Trains the spaCy span model on questions whose names are known."""

import random
from collections.abc import Sequence

from spacy.training import Example
from thinc.api import fix_random_seed

from askgraph.linking.spans import TAGS, SpanModel, split
from askgraph.progress import progress
from askgraph.training.lessons import Lesson

_EPOCHS = 3
_BATCH = 64


def fit_spans(lessons: Sequence[Lesson], seed: int) -> SpanModel:
    fix_random_seed(seed)
    shuffler, model = random.Random(seed), SpanModel(None)
    lessons = [lesson for lesson in lessons if lesson.names is not None]
    for tag in TAGS:
        model.tagger.add_label(tag)
    optimizer = model.nlp.initialize(lambda: [_example(model, k, False) for k in lessons[:50]])
    optimizer.L2 = 0.0
    for epoch in progress(range(_EPOCHS), "Training the span model", "passes"):
        optimizer.learn_rate = 0.003 / 2.5**epoch
        shuffler.shuffle(lessons)
        for start in range(0, len(lessons), _BATCH):
            batch = lessons[start : start + _BATCH]
            examples = [_example(model, lesson, shuffler.random() < 0.3) for lesson in batch]
            model.tagger.update(examples, sgd=optimizer, drop=0.15)
    return model


def _example(model: SpanModel, lesson: Lesson, in_lower_case: bool) -> Example:
    lower = lesson.question.lower()
    text = lower if in_lower_case and len(lower) == len(lesson.question) else lesson.question
    predicted, reference = model.doc(text), model.doc(text)
    for token, (_, start) in zip(reference, split(text), strict=False):
        holding = [name for name in lesson.names or () if name[0] <= start < name[1]]
        token.tag_ = "O" if not holding else "B" if holding[0][0] == start else "I"
    return Example(predicted, reference)
