import concurrent.futures
import io
import json
import os
import pathlib
import pickle
import signal
import threading
import tracemalloc
import types

import numpy as np
import onnx
import pytest
from models import HEADER, client, parse, python, saved

import onnxlint


class Program(types.SimpleNamespace):
    @property
    def model_proto(self):
        return self.proto


FORMS = {
    "proto": lambda model: model,
    "path": saved,
    "pathlib": lambda model: pathlib.Path(saved(model)),
    "undecodable path": lambda model: saved(model, os.fsdecode(b"\xff.onnx")),
    "bytes": lambda model: model.SerializeToString(),
    "bytearray": lambda model: bytearray(model.SerializeToString()),
    "memoryview": lambda model: memoryview(b"." + model.SerializeToString())[1:],
    "BytesIO": lambda model: io.BytesIO(model.SerializeToString()),
    "file": lambda model: io.BufferedReader(io.BytesIO(model.SerializeToString())),
    "text": lambda model: onnx.printer.to_text(model).encode(),
    "json": lambda model: pathlib.Path(saved(model, "model.json")).read_bytes(),
    "program": lambda model: Program(proto=model),
}


@pytest.mark.parametrize("form", FORMS)
def test_takes_a_model_in_any_form(form, broken):
    report = onnxlint.check(FORMS[form](broken))
    assert [found.rule for found in report.diagnostics] == ["matmul-inner-dim"]
    assert "matmul-inner-dim" in str(report)


def test_a_report_has_typed_findings(broken):
    report = onnxlint.check(broken)
    (found,) = report.diagnostics
    assert (report.ok, bool(report), report.errors, report.warnings) == (False, False, 1, 0)
    assert (found.severity, found.node.op, found.node.index) == ("error", "MatMul", 0)
    assert (found.fixable, found.source, found.called_from) == (False, None, [])
    assert not hasattr(found, "rules")
    assert str(pickle.loads(pickle.dumps(report))) == str(report)
    with pytest.raises(onnxlint.ModelError, match="matmul-inner-dim") as caught:
        report.raise_for_errors()
    assert caught.value.report is report


@pytest.mark.parametrize("method", ["check", "shapes", "sizes", "info", "profile"])
def test_prints_what_the_client_prints(method, network):
    result = getattr(onnxlint, method)(saved(network))
    assert str(result) == client(method, "--no-daemon", "model.onnx")
    result.raise_for_errors()


def test_has_the_clients_json(broken):
    want = json.loads(client("check", "--no-daemon", "--format", "json", saved(broken)))
    assert onnxlint.check("model.onnx").to_dict() == want["files"][0]


def test_describes_a_model(network):
    assert onnxlint.shapes(network)["c"].shape == ["N", 32]
    assert onnxlint.shapes(network, input_shapes={"x": np.array([3, 32])})["y"].shape == [3, 32]
    assert onnxlint.sizes(network, dims={"N": 5}).example == {"x": [5, 32]}
    assert onnxlint.info(network).parameters.elements == 3 * 32 * 32
    profile = onnxlint.profile(network, by="op", dims={"N": 1})
    assert profile.total.macs == 3 * 32 * 32
    assert "\nMatMul,3,3072," in profile.text(format="csv")


def test_compares_models_in_memory(good):
    other = parse("g (float[N,2] x) => (float[N,2] y) { t = Relu(x) y = Mul(t, x) }")
    assert onnxlint.diff(good, saved(good)).ok
    difference = onnxlint.diff(good, other.SerializeToString())
    assert not difference.ok
    assert ("operator", "added", "Mul") in [
        (c.section, c.change, c.name) for c in difference.changes
    ]


def test_fix_gives_back_what_it_was_given():
    model = parse("g (float[2] x) => (float[2] y) { y = Neg(t) t = Abs(x) }")
    fixed = onnxlint.fix(model)
    assert [change.repair for change in fixed.changes] == ["topological-order"]
    assert [node.op_type for node in fixed.model.graph.node] == ["Abs", "Neg"]
    assert onnx.load_from_string(onnxlint.fix(saved(model)).model) == fixed.model
    assert onnx.load(onnxlint.fix(model, output=pathlib.Path("fixed.onnx")).model) == fixed.model
    with pytest.raises(ValueError, match="dry run"):
        _ = onnxlint.fix(model, dry_run=True).model


def test_fix_passes_its_options_on(network):
    fixed = onnxlint.fix(
        network,
        outputs="b",
        rename={"x": "features"},
        metadata={"k": "v"},
        input_shapes={"x": [2, 32]},
    )
    info = onnxlint.info(fixed.model)
    assert [(item.name, item.shape) for item in info.inputs + info.outputs] == [
        ("features", [2, 32]),
        ("b", [2, 32]),
    ]
    assert info.metadata == [{"key": "k", "value": "v"}]


def test_a_refused_fix_has_no_model():
    model = parse("g (float[N] x, float[3] z) => (float[3] y) { y = Add(x, z) }")
    result = onnxlint.fix(model, dims={"N": 2})
    assert result.refused and not result.ok
    with pytest.raises(onnxlint.ModelError, match="broadcast"):
        _ = result.model


def test_finds_the_external_data_of_a_model_in_memory(network):
    os.mkdir("kept")
    bare = onnx.load(saved(network, "kept/m.onnx", external=True), load_external_data=False)
    assert onnxlint.check(bare).diagnostics[0].rule == "external-data-missing"
    assert onnxlint.check(bare, path="kept/m.onnx").ok
    assert onnxlint.check(
        bare, external_data={"weights.bin": pathlib.Path("kept/weights.bin").read_bytes()}
    ).ok


def test_configuration_is_found_given_or_none():
    model = parse("g (float[2] x, float[2] spare) => (float[2] y) { y = Abs(x) }")
    strict = {"rules": {"unused-input": "error"}}
    assert not onnxlint.check(model, config=strict).ok
    pathlib.Path(".onnxlint.json").write_text(json.dumps(strict))
    assert not onnxlint.check(model).ok
    assert onnxlint.check(model, config=False).ok
    assert onnxlint.check(model, ignore="unused-*").ok


@pytest.mark.parametrize(
    ("model", "options", "error", "words"),
    [
        ("gone.onnx", {}, FileNotFoundError, "gone.onnx"),
        (".", {}, IsADirectoryError, "directory"),
        ("model.onnx\0.txt", {}, ValueError, "null byte"),
        (None, {}, TypeError, "dynamo=True"),
        (3, {}, TypeError, "not int"),
        (onnx.GraphProto(), {}, TypeError, "GraphProto"),
        (b"", {"targets": ["tensorrrt"]}, ValueError, "tensorrt"),
        (b"", {"target": "fp16"}, ValueError, "targets"),
        (b"", {"dims": {"N": object()}}, TypeError, "object"),
        (f"{HEADER}g (float[{'1,' * 99}1] x) => () {{}}".encode(), {}, onnxlint.LimitError, "64"),
    ],
)
def test_bad_arguments_raise(model, options, error, words):
    with pytest.raises(error, match=words):
        onnxlint.check(model, **options)


@pytest.mark.parametrize("method", ["check", "shapes", "sizes", "info", "profile", "fix"])
def test_a_damaged_model_is_a_report(method, network):
    result = getattr(onnxlint, method)(network.SerializeToString()[:200])
    assert not result.ok
    assert "truncated-file" in str(result)


def test_quotes_the_lines_of_a_text_in_memory():
    text = bytearray(f"{HEADER}g (float[2] x) => (float[2] y) {{ y = Add(x, z) }}".encode())
    report = onnxlint.check(text)
    text.clear()
    assert report.diagnostics[0].range.line == 2
    assert "y = Add(x, z)" in str(report)


def test_lists_and_explains_rules():
    assert {rule.group for rule in onnxlint.rules() if rule.rule == "cycle"} == {"structure"}
    assert onnxlint.explain("cycle").rstrip() == client("explain", "cycle")


def test_a_notebook_gets_inert_html(broken):
    broken.graph.node[0].name = "<script>\x1b[1m"
    page = onnxlint.check(broken)._repr_html_()
    assert "&lt;script&gt;" in page and '<span style="font-weight:bold' in page
    assert "<script" not in page and "\x1b" not in page


@pytest.mark.parametrize("assertion", ["report.ok", "report", "not report.diagnostics"])
def test_a_failed_assertion_shows_the_finding(assertion, broken):
    saved(broken)
    pathlib.Path("test_it.py").write_text(
        f"import onnxlint\ndef test_it():\n    report = onnxlint.check('model.onnx')\n    assert {assertion}\n"
    )
    assert (
        onnxlint.check(broken).diagnostics[0].message in python("-m", "pytest", "test_it.py").stdout
    )


def test_imports_nothing_heavy():
    run = python(
        "-c",
        "import sys, onnxlint; onnxlint.check(b''); print({'onnx', 'numpy'} & set(sys.modules))",
    )
    assert run.stdout == "set()\n"


def test_copies_no_buffer(good):
    good.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(1 << 22, np.float32), "w"))
    data = memoryview(good.SerializeToString())
    tracemalloc.start()
    assert onnxlint.check(data).ok
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20


def test_threads_get_their_own_answers(good, broken):
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert (
            list(pool.map(lambda model: onnxlint.check(model).ok, [good, broken] * 100))
            == [True, False] * 100
        )


def test_ctrl_c_stops_a_long_check(good):
    """The signal comes from a Python thread, which could not run if the call held the GIL."""
    count = 10**11
    endless = parse(
        f'g (float[1] x) => (float[{count}] y) <float[{count}] w = ["location": "w.bin"]> {{ y = Add(x, w) }}'
    )
    with open("w.bin", "wb") as file:
        file.truncate(4 * count)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        onnxlint.check(endless)
    signal.signal(signal.SIGINT, handler)
    assert caught.traceback[-1].name == "_catch_signals"
    assert onnxlint.check(good).ok
