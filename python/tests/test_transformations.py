"""Puts random models through `fix`, and compares their outputs in ONNX Runtime.

ONNXLINT_MODELS=500 tries more of them. ONNXLINT_CLIENT names another client.
"""

import os
import subprocess
import sysconfig

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from random_graphs import BATCH, random_model

SEEDS = range(int(os.environ.get("ONNXLINT_MODELS", "24")))
CLIENT = os.environ.get("ONNXLINT_CLIENT", sysconfig.get_path("scripts") + "/onnxlint-client")
OPSETS = (11, 12, 13, 15, 17, 18, 20, 21)
EXACT, HALF = 1e-4, 5e-2


def run(path, batch, **feeds):
    options = ort.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    if not feeds:
        (x,) = session.get_inputs()
        feeds = {
            x.name: np.random.default_rng(batch)
            .standard_normal([batch, *x.shape[1:]])
            .astype(np.float32)
        }
    return dict(zip([output.name for output in session.get_outputs()], session.run(None, feeds)))


def assert_same(got, want, tolerance=EXACT):
    assert list(got) == list(want)
    for name, array in want.items():
        assert (got[name].dtype, got[name].shape) == (array.dtype, array.shape)
        np.testing.assert_allclose(
            got[name], array, rtol=0, atol=tolerance * np.abs(array).max(), err_msg=name
        )


def save(folder, seed, is_static=False):
    """Every third model has external data, and every other has value_info entries."""
    model = random_model(seed, OPSETS[seed % len(OPSETS)], is_static)
    if seed % 2:
        model = onnx.shape_inference.infer_shapes(model)
    onnx.save(
        model,
        path := folder / f"{seed}.onnx",
        save_as_external_data=seed % 3 == 0,
        location=f"{seed}.bin",
    )
    return path


def fix(path, *options, suffix="fixed"):
    """The result, which has passed onnx's checker; or None if `fix` said that it cannot give one."""
    output = path.with_suffix(f".{suffix}.onnx")
    command = [CLIENT, "fix", path, "-o", output, *options]
    done = subprocess.run([*command, "--no-daemon"], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    assert "this would add" not in done.stdout, f"{path} {options}: {done.stderr}"
    if done.returncode:
        return None
    onnx.checker.check_model(output, full_check=True)
    if "--opset" in options:
        imports = {entry.domain: entry.version for entry in onnx.load(output).opset_import}
        assert imports[""] == int(options[options.index("--opset") + 1])
    return output


def shape_option(path, batch):
    dims = onnx.load(path, load_external_data=False).graph.input[0].type.tensor_type.shape.dim
    return [
        "--input-shape",
        ",".join([f"x={batch}", *(str(dim.dim_value) for dim in dims[1:])]),
    ]


@pytest.mark.parametrize(
    ("options", "is_pinned", "tolerance", "share"),
    [
        ("--infer-shapes --name-nodes --strip-docs", False, EXACT, 1),
        ("--simplify", False, EXACT, 1),
        ("--simplify", True, EXACT, 1),
        ("--opset 23", False, EXACT, 1),
        ("--opset 13", False, EXACT, 0.9),
        ("--opset 11", False, EXACT, 0.7),
        ("--fp16", False, HALF, 1),
        ("--simplify --opset 17 --fp16", False, HALF, 0.9),
        ("--target onnxruntime@1.10", False, EXACT, 0.5),
        ("--target opencv-dnn@4.13", True, EXACT, 0.3),
        ("--target tensorrt@7.0", True, EXACT, 0.3),
        ("--target nnef", True, EXACT, 0.1),
    ],
)
def test_outputs_stay_the_same(tmp_path, options, is_pinned, tolerance, share):
    """`share` is how many of the models must get a result."""
    n_fixed = 0
    for seed in SEEDS:
        path = save(tmp_path, seed)
        if result := fix(path, *options.split(), *(shape_option(path, 3) if is_pinned else [])):
            n_fixed += 1
            for batch in (3,) if is_pinned else (1, 3):
                print(result, batch)
                assert_same(run(result, batch), run(path, batch), tolerance)
    assert n_fixed >= share * len(SEEDS)


def test_a_static_model_becomes_dynamic(tmp_path):
    """Its twin is the same model with each traced batch size left to be copied."""
    n_fixed = 0
    for seed in SEEDS:
        path = save(tmp_path, seed, is_static=True)
        if result := fix(path, *shape_option(path, "batch")):
            n_fixed += 1
            print(result)
            assert_same(run(result, BATCH), run(path, BATCH))
            onnx.save(
                untraced(random_model(seed, OPSETS[seed % len(OPSETS)], True)),
                twin := tmp_path / "twin.onnx",
            )
            assert_same(run(result, 3), run(twin, 3))
    assert n_fixed >= 0.5 * len(SEEDS)


def untraced(model):
    def visit(graph):
        stored = {tensor.name: tensor for tensor in getattr(graph, "initializer", [])}
        for node in graph.node:
            if node.op_type == "Constant":
                stored[node.output[0]] = node.attribute[0].t
            if node.op_type == "Reshape":
                shape = onnx.numpy_helper.to_array(tensor := stored[node.input[1]])
                tensor.CopyFrom(
                    onnx.numpy_helper.from_array(np.array([0, *shape[1:]]), tensor.name)
                )
            for attribute in node.attribute:
                visit(attribute.g)

    for graph in (model.graph, *model.functions):
        visit(graph)
    for value in (*model.graph.input, *model.graph.output):
        value.type.tensor_type.shape.dim[0].dim_param = "batch"
    return model


def test_shuffled_nodes_are_put_in_order(tmp_path):
    for seed in SEEDS:
        model = onnx.load(path := save(tmp_path, seed))
        nodes = [
            model.graph.node[i]
            for i in np.random.default_rng(seed).permutation(len(model.graph.node))
        ]
        model.graph.ClearField("node")
        model.graph.node.extend(nodes)
        onnx.save(model, shuffled := tmp_path / "shuffled.onnx")
        assert_same(run(fix(shuffled), 3), run(path, 3), 0)


def test_two_halves_make_the_whole(tmp_path):
    for seed in SEEDS:
        want = run(path := save(tmp_path, seed), 3)
        middle, end = want
        first = fix(path, "--outputs", middle, suffix="first")
        second = fix(
            path,
            "--inputs",
            middle,
            "--outputs",
            end,
            "--rename",
            f"{middle}=x",
            suffix="second",
        )
        got = run(first, 3)
        assert_same(got | run(second, 3, x=got[middle]), want, 0)


def test_fp16_halves_the_weights(tmp_path):
    before = after = 0
    for seed in SEEDS:
        path = save(tmp_path, seed)
        before += onnx.load(path).ByteSize()
        after += onnx.load(fix(path, "--fp16")).ByteSize()
    assert after < 0.75 * before
