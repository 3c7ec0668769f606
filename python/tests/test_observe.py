import json
import weakref

import numpy as np
import pytest
from models import client, parse, python, saved

import onnxlint
from onnxlint.runtime import _runner

LOGARITHM = (
    "g (float[N] x) => (float[N] y) { square = Mul(x, x) [take] log = Log(x) y = Add(log, square) }"
)
NORM = """g (float[1,4] x) => (float[1,4] y) <float epsilon = {0.001}> {
    square = Mul(x, x) mean = ReduceMean(square) sum = Add(mean, epsilon) root = Sqrt(sum) y = Div(x, root) }"""


def test_records_extents_and_the_first_nan():
    model = parse(LOGARITHM)
    model.graph.node[1].doc_string = "/src/net.py(12): forward\n"
    seen = onnxlint.observe(model, ({"x": x, "label": 1} for x in ([1.0, 4], [0, 0.5], [-3])))
    assert seen.samples == 3
    assert seen.tensors["square"] == {"min": 0, "max": 16, "smallest": 0.25, "zero": True}
    assert seen.tensors["log"]["negative_infinity"] and seen.tensors["y"]["first_nan_sample"] == 2
    assert (seen.first_nan.tensor, seen.first_nan.node.name, seen.first_nan.sample) == (
        "log",
        "take",
        2,
    )
    assert "'log', from Log 'take': in sample 2\n    source: /src/net.py:12" in str(seen)


def test_sees_a_float16_overflow_that_the_cpu_would_hide():
    seen = onnxlint.observe(
        parse(NORM.replace("float", "float16").replace("0.001", "5145")), [np.full((1, 4), 300)]
    )
    assert seen.first_infinity.tensor == "square"
    assert seen.tensors["y"]["max"] == 0


def test_feeds_the_rules_and_is_refused_for_another_model(good):
    model = parse(NORM)
    for value, is_warned in ((300, True), (3, False)):
        seen = onnxlint.observe(model, [np.full((1, 4), value)])
        assert bool(onnxlint.check(model, targets=["fp16"], ranges=seen).warnings) == is_warned
        seen.save("ranges.json")
        assert (
            "warning"
            in client("check", "--target", "fp16", "--ranges", "ranges.json", saved(model))
        ) == is_warned
    with pytest.raises(ValueError, match="model"):
        onnxlint.check(good, ranges="ranges.json")


def test_stretches_change_nothing(monkeypatch):
    model = parse("""g (float[4] x, bool c) => (float[4] y) <float[4] w = {1, 2, 3, 4}, int64 one = {1}> {
        a = Mul(x, w)  both = SequenceConstruct(x, a)  b = Neg(a)  picked = SequenceAt(both, one)
        late = Abs(later)  later = Add(b, w)
        y = If(c) <then_branch = t () => (float[4] u) { u = Add(picked, late) },
                   else_branch = e () => (float[4] v) { v = Sub(w, a) }> }""")
    samples = [(np.arange(4), c) for c in (True, False)]
    whole = onnxlint.observe(model, samples)
    monkeypatch.setattr(_runner, "STRETCH_BYTES", 1)
    assert onnxlint.observe(model, samples) == whole
    assert (whole.tensors["y"]["min"], whole.tensors["y"]["max"]) == (-8, 20)


def test_holds_few_tensors_at_once(monkeypatch):
    nodes = " ".join(f"t{index + 1} = Neg(t{index})" for index in range(40))
    model, sample = (
        parse(f"g (float[N] t0) => (float[N] t40) {{ {nodes} }}"),
        np.ones(1 << 18, np.float32),
    )
    monkeypatch.setattr(_runner, "STRETCH_BYTES", 4 << 20)
    graph = onnxlint.runtime._graph.Graph(model)
    alive = []
    most = 0
    for _, array in _runner.Runner(graph, None).run({"t0": sample}):
        alive = [reference for reference in alive if reference() is not None] + [weakref.ref(array)]
        most = max(most, len(alive))
    assert 4 <= most <= 7


def test_reads_external_data(network, tmp_path):
    (tmp_path / "kept").mkdir()
    assert onnxlint.observe(saved(network, "kept/m.onnx", external=True)) == onnxlint.observe(
        network
    )


def test_random_samples_have_sizes_and_indices_that_work():
    model = parse("""g (int64[N] ids, int64[N] mask, float[N] x) => (float[?,6] y)
        <float[3] table = {1, 2, 3}, int64[2] rows = {-1, 6}> {
        a = Gather(table, ids)  b = Add(a, x)  y = Reshape(b, rows) }""")
    feeds = list(onnxlint.random_samples(model, 20, input_ranges={"x": [5, 6]}))
    assert len(feeds) == 20 and len(feeds[0]["ids"]) % 6 == 0
    assert {int(value) for feed in feeds for value in feed["ids"]} >= {0, 1, 2}
    assert all(feed["mask"].all() and (feed["x"] >= 5).all() for feed in feeds)
    assert onnxlint.observe(model, feeds).tensors["y"]["max"] <= 9


@pytest.mark.parametrize(
    ("samples", "error", "words"),
    [
        ([], ValueError, "no samples"),
        ([{"z": 1}], ValueError, r"lacks the inputs \['x'\]"),
        ([(1, 2)], ValueError, "has 1 inputs"),
        ([np.ones((1, 3))], RuntimeError, "ONNX Runtime could not run"),
    ],
)
def test_bad_samples_raise(samples, error, words, good):
    with pytest.raises(error, match=words):
        onnxlint.observe(good, samples)


def test_shows_progress(good, capsys):
    onnxlint.observe(good)
    assert not capsys.readouterr().err
    onnxlint.observe(good, progress=True)
    assert "sample 1 of 4" in capsys.readouterr().err


def test_says_what_to_install():
    script = "import sys; sys.modules['onnxruntime'] = None; import onnxlint; onnxlint.observe"
    assert "pip install onnxruntime" in python("-c", script).stderr


def test_runs_from_a_shell():
    saved(parse(LOGARITHM))
    np.savez("two.npz", x=[[1, 2], [3, 4]])
    np.savez("one.npz", x=[5])
    run = python(
        "-m", "onnxlint", "observe", "model.onnx", "-o", "ranges.json", "two.npz", "one.npz"
    )
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "4 tensors over 3 samples; no NaN.")
    with open("ranges.json") as file:
        assert json.load(file)["tensors"]["square"]["max"] == 25
    run = python(
        "-m",
        "onnxlint",
        "observe",
        "model.onnx",
        "--dim",
        "N=9",
        "--input-range",
        "x=-2..-1",
        "--format",
        "json",
    )
    assert (run.returncode, json.loads(run.stdout)["first_nan"]["tensor"]) == (1, "log")
    run = python("-m", "onnxlint", "observe", "model.onnx", "-o", "model.onnx")
    assert (run.returncode, onnxlint.check("model.onnx").ok) == (2, True)
