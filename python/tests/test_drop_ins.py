import inspect

import onnx
import pytest
from models import parse, python, saved

from onnxlint import checker, shape_inference


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (checker.check_model, onnx.checker.check_model),
        (shape_inference.infer_shapes, onnx.shape_inference.infer_shapes),
        (shape_inference.infer_shapes_path, onnx.shape_inference.infer_shapes_path),
    ],
)
def test_takes_onnxs_arguments(ours, theirs):
    def arguments(function):
        return [
            (item.name, item.default) for item in inspect.signature(function).parameters.values()
        ]

    assert arguments(ours) == arguments(theirs)


def test_structure_is_always_checked(good):
    assert checker.check_model(good, full_check=True) is None
    with pytest.raises(onnx.checker.ValidationError, match="undefined-input"):
        checker.check_model(parse("g (float[2] x) => (float[2] y) { y = Add(x, z) }"))
    with pytest.raises(onnx.checker.ValidationError, match="gone.onnx"):
        checker.check_model("gone.onnx")


@pytest.mark.parametrize(
    "error",
    [onnx.checker.ValidationError, onnx.shape_inference.InferenceError, checker.ValidationError],
)
def test_shapes_are_checked_in_full_only(error, broken):
    checker.check_model(broken)
    with pytest.raises(error, match="matmul-inner-dim"):
        checker.check_model(saved(broken), full_check=True)


def test_custom_domains_are_checked_on_request():
    model = parse("g (float[2] x) => (float[2] y) { y = own.Op(x) }")
    model.opset_import.add(domain="own", version=1)
    checker.check_model(model)
    with pytest.raises(onnx.checker.ValidationError, match="'Op'"):
        checker.check_model(model, check_custom_domain=True)
    model.functions.append(
        onnx.parser.parse_function(
            '<domain: "own", opset_import: ["": 18]> Op (x) => (y) { y = Abs(x) }'
        )
    )
    checker.check_model(model, check_custom_domain=True)


def test_the_rest_is_onnxs_own():
    assert checker.check_node is onnx.checker.check_node
    assert shape_inference.infer_node_outputs is onnx.shape_inference.infer_node_outputs


def test_the_checker_works_without_onnx():
    script = (
        "import sys; sys.modules['onnx'] = None; import onnxlint; onnxlint.checker.check_model(b'')"
    )
    assert "ValidationError: <model>: error[empty-file]" in python("-c", script).stderr


def test_infers_what_onnx_does(network):
    inferred = shape_inference.infer_shapes(network)
    assert inferred == onnx.shape_inference.infer_shapes(network)
    assert shape_inference.infer_shapes(network.SerializeToString()) == inferred
    assert not network.graph.value_info


def test_inference_mends_nothing_and_is_strict_on_request(broken):
    broken.graph.node.append(onnx.helper.make_node("Abs", ["x"], ["dead"]))
    assert [item.name for item in shape_inference.infer_shapes(broken).graph.value_info] == ["dead"]
    with pytest.raises(onnx.shape_inference.InferenceError, match="matmul-inner-dim"):
        shape_inference.infer_shapes(broken, strict_mode=True)


@pytest.mark.parametrize("path", ["model.onnx", "elsewhere/model.onnx"])
def test_inference_leaves_external_data_alone(path, network, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    bare = onnx.load(saved(network, path, external=True), load_external_data=False)
    assert shape_inference.infer_shapes(bare) == onnx.shape_inference.infer_shapes(bare)


def test_infers_from_file_to_file(network):
    shape_inference.infer_shapes_path(saved(network, external=True), "out.onnx")
    shape_inference.infer_shapes_path("model.onnx")
    for path in ("model.onnx", "out.onnx"):
        assert len(onnx.load(path).graph.value_info) == 4
