import numpy as np
import onnx
import pytest
from models import parse, python, saved
from onnxruntime import quantization

import onnxlint


def with_weights_scaled(model, name, factor):
    changed = onnx.ModelProto.FromString(model.SerializeToString())
    (tensor,) = (tensor for tensor in changed.graph.initializer if tensor.name == name)
    tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor) * factor, name))
    return changed


def test_a_model_agrees_with_itself(network):
    result = onnxlint.compare(network, saved(network))
    assert (result.ok, result.matched, result.unmatched, result.first) == (True, 6, 0, [])
    result.raise_for_errors()


@pytest.mark.parametrize("prefix", ["", "renamed_"])
def test_names_the_first_tensor_that_parts(prefix, network):
    network.graph.node[2].doc_string = "/src/net.py(7): forward\n"
    changed = onnx.compose.add_prefix(with_weights_scaled(network, "w1", 1.5), prefix)
    result = onnxlint.compare(network, changed)
    (first,) = result.first
    assert (first.tensor, first.other, first.source.line, first.error_before) == (
        "c",
        prefix + "c",
        7,
        0,
    )
    assert first.error == pytest.approx(0.5, rel=1e-4)
    assert onnxlint.compare(network, changed, tolerance=0.6).ok
    with pytest.raises(onnxlint.ModelError, match="'c', from MatMul: relative error 0.5"):
        result.raise_for_errors()


def test_a_difference_that_reaches_no_output_is_no_parting():
    text = "g (float[4] x) => (float[4] y) <float shift = {%s}, float gain = {%s}> { s = Add(x, shift) p = Softmax(s) y = Mul(p, gain) }"
    assert onnxlint.compare(parse(text % (0, 1)), parse(text % (3, 1))).ok
    assert [
        found.tensor for found in onnxlint.compare(parse(text % (0, 1)), parse(text % (3, 2))).first
    ] == ["y"]


def test_matches_across_a_float16_conversion():
    original = parse("""g (float[4] x) => (float[4] y) <float[4] mask = {0, 0, 0, -1e30}> {
        square = Mul(x, x) root = Sqrt(square) masked = Add(root, mask) y = Softmax(masked) }""")
    converted = parse("""g (float[4] x) => (float[4] y) <float16[4] mask = {0, 0, 0, 64511}> {
        h1 = Mul(h0, h0) h2 = Sqrt(h1) h3 = Add(h2, mask) h4 = Softmax(h3) y = Cast<to = 1>(h4)
        h0 = Cast<to = 10>(x) }""")
    result = onnxlint.compare(original, converted, [np.arange(4)])
    assert (result.ok, result.matched, result.tolerance) == (True, 5, 0.02)
    (first,) = onnxlint.compare(original, converted, [np.array([1, 300, 2, 3])]).first
    assert (first.tensor, first.other, first.new_infinities) == ("square", "h1", 1)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, feeds):
        self.feeds = iter(feeds)

    def get_next(self):
        return next(self.feeds, None)


@pytest.mark.parametrize("form", [quantization.QuantFormat.QDQ, quantization.QuantFormat.QOperator])
def test_matches_across_quantisation(form, network):
    feeds = list(onnxlint.random_samples(network, dims={"N": 8}))
    quantization.quantize_static(
        saved(network),
        "int8.onnx",
        Calibration(feeds),
        form,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QUInt8,
    )
    result = onnxlint.compare(network, "int8.onnx", feeds)
    assert result.ok and result.matched >= 4 and 0 < result.outputs[0].error < 0.1

    scale = "d_scale" if form == quantization.QuantFormat.QDQ else "c_scale"
    ruined = with_weights_scaled(onnx.load("int8.onnx"), scale, np.float32(1000))
    assert [found.tensor for found in onnxlint.compare(network, ruined, feeds).first] == ["d"]


def test_compares_integers_maps_and_shapes():
    text = "g (float[1,2] x) => (int64[1] label, seq(map(int64, float)) odds) { t = %s(x) label = ArgMax<axis = 1, keepdims = 0>(t) odds = ai.onnx.ml.ZipMap<classlabels_int64s = [0, 1]>(t) }"
    assert onnxlint.compare(parse(text % "Relu"), parse(text % "Relu")).ok
    result = onnxlint.compare(parse(text % "Relu"), parse(text % "Neg"), [np.array([[1, 2]])])
    assert [(output.tensor, output.error) for output in result.outputs] == [
        ("label", 1),
        ("odds", 2),
    ]
    flat, same = (
        parse(f"g (float[2,3,4] x) => (y) {{ y = {op}(x) }}") for op in ("Flatten", "Abs")
    )
    assert onnxlint.compare(flat, same).outputs[0].shapes == [[2, 12], [2, 3, 4]]


def test_an_output_that_is_gone_is_no_pass(good):
    more = parse("g (float[N,2] x) => (float[N,2] y, float[N,2] t) { t = Relu(x) y = Add(t, x) }")
    result = onnxlint.compare(more, good)
    assert (result.ok, result.missing_outputs) == (False, ["t"])


def test_runs_from_a_shell(network):
    run = python(
        "-m",
        "onnxlint",
        "compare",
        saved(network),
        saved(with_weights_scaled(network, "w2", 2), "b.onnx"),
    )
    assert (run.returncode, run.stdout.splitlines()[0]) == (1, "The models first part at")
    run = python("-m", "onnxlint", "compare", "model.onnx", "gone.onnx")
    assert run.returncode == 2 and "gone.onnx" in run.stderr and "Traceback" not in run.stderr
