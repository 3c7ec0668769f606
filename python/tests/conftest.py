import numpy as np
import onnx
import pytest
from models import parse


@pytest.fixture(autouse=True)
def own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def good():
    return parse("g (float[N,2] x) => (float[N,2] y) { t = Relu(x) y = Add(t, x) }")


@pytest.fixture
def broken():
    return parse("g (float[N,2] x, float[3,4] w) => (float[N,4] y) { y = MatMul(x, w) }")


@pytest.fixture
def network():
    """Three layers, with weights large enough to be stored outside."""
    model = parse("""g (float[N,32] x) => (float[N,32] y) {
        a = MatMul(x, w0) b = Relu(a) c = MatMul(b, w1) d = Relu(c) y = MatMul(d, w2) }""")
    generator = np.random.default_rng(0)
    for name in ("w0", "w1", "w2"):
        weights = generator.standard_normal((32, 32), np.float32) / 4
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, name))
    return model
