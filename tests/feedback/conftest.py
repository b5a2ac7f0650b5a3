import copy

import pytest

from askgraph.feedback.memory import Memory
from askgraph.feedback.store import FeedbackStore
from askgraph.repair.teaching import Teacher


@pytest.fixture(scope="session")
def new_teacher(sample_pipeline, tmp_path_factory):
    """Makes a teacher of the sample graph with a database of its own, sharing the models."""

    def make(path=None):
        pipeline = copy.copy(sample_pipeline)
        pipeline.feedback = FeedbackStore(path or tmp_path_factory.mktemp("db") / "feedback.db")
        pipeline.memory = Memory(pipeline.feedback, "sample")
        return Teacher(pipeline)

    return make


@pytest.fixture
def teacher(new_teacher):
    return new_teacher()
