"""Training the translator, which needs PyTorch."""

import subprocess
import sys

import numpy as np
import pytest

from askgraph.parsers.models import shipped_models
from askgraph.parsers.translate.network import Network, Question
from askgraph.training.translation.batches import batch_of
from askgraph.training.translation.train import course_of

torch = pytest.importorskip("torch")
fitting = pytest.importorskip("askgraph.training.translation.fitting")


@pytest.fixture(scope="module")
def course(sample_graph):
    return course_of(sample_graph, shipped_models(), {}, 0, 100, 2)


def batch_and_network(course, model):
    table, samples = course
    batch = batch_of(samples, table, model.own_rows(table), model, np.random.default_rng(0))
    weights = {name: torch.tensor(array) for name, array in model.weights.items()}
    return batch, Network(weights, fitting.TORCH._replace(dropped=lambda x: x))


def test_numpy_and_pytorch_compute_the_same(course):
    model = shipped_models().translator
    batch, in_torch = batch_and_network(course, model)

    def scores(network, convert):
        steps = network.step_vectors(*map(convert, (batch.meanings, batch.own, batch.forms)))
        memory = network.encode(Question(*map(convert, batch.question)), steps)
        left, distances, situations = (convert(a[:, :1]) for a in batch[5:8])
        inputs = network.inputs(memory, memory.pointers[:, :1], left, situations)
        states = network.advance(memory.first_state[:, None], inputs)
        return np.asarray(network.scores(memory, states, left, distances))

    np.testing.assert_allclose(
        scores(Network(model.weights), np.asarray), scores(in_torch, fitting.as_tensor), atol=0.01
    )


def test_training_from_nothing_learns(course):
    models = (fitting.fit_translator([course], None, epochs, 0) for epochs in (0, 15))
    before, after = (
        float(fitting.loss_of(*reversed(batch_and_network(course, model)))) for model in models
    )
    assert after < before / 2


def test_answering_does_not_import_pytorch():
    code = "import sys, askgraph; askgraph.open().ask('Who directed Jaws?', 'translate')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)
