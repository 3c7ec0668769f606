#!/usr/bin/env python3
"""Writes src/targets/targets.inc from a directory of target surveys.

The directory holds targets/*.json, ort-cpu-kernels.json and versions.json. docs/targets.md says
how each was obtained. Needs the onnx package.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import onnx
from c_tables import DOMAINS, SOURCE_DIR, Pool, braced

Json = dict[str, Any]

# How messages name a release, and what the target stands for.
TARGETS = {
    "coreml": (
        "Core ML ({})",
        "Apple Core ML through ONNX Runtime; a version is a model format",
    ),
    "fp16": ("float16", "A conversion of the model to float16"),
    "nnapi": ("NNAPI", "Android NNAPI through ONNX Runtime"),
    "nnef": ("NNEF-Tools {}", "Khronos NNEF-Tools, converting with default options"),
    "onnxruntime": ("ONNX Runtime {}", "ONNX Runtime: load limits and CPU kernels"),
    "opencv-dnn": ("OpenCV {}", "The dnn module of OpenCV 4"),
    "openvino": ("OpenVINO {}", "OpenVINO's ONNX front end"),
    "ort-mobile": (
        "ORT Mobile {}",
        "The pre-built ONNX Runtime Mobile package (discontinued)",
    ),
    "ort-web": ("ORT Web {}", "ONNX Runtime Web with the WebGPU provider"),
    "tensorrt": ("TensorRT {}", "NVIDIA TensorRT's ONNX parser"),
}

OUTCOMES = {
    "unknown": "OUTCOME_UNKNOWN",
    "error": "OUTCOME_REFUSED",
    "plugin": "OUTCOME_NEEDS_PLUGIN",
    "wrong": "OUTCOME_WRONG",
    "warn": "OUTCOME_CHANGED",
    "fallback": "OUTCOME_FALLBACK",
}

# In the order of enum storage.
STORAGE = ["", "raw_data", "float_data", "int32_data", "string_data", "int64_data"]
STORAGE += ["double_data", "uint64_data", "external"]

# Remedies that do not follow from a limit's demand, by a pattern in its reason.
REMEDIES = {
    r"an empty (initializer|Constant)": (
        "Use TensorRT 7.1 or later, or give the tensor elements. For the unused roi of a Resize, "
        "any values will do; so will an export at opset 10, where Resize has no roi."
    ),
    r"external .*data is not read": (
        "Save the model with its weights inside it, or use TensorRT 7.2.1 or later."
    ),
    r"int64 values outside": (
        "If the value is an index bound, nothing is lost. Otherwise keep it within int32, or use "
        "TensorRT 9.0 or later, which has int64."
    ),
    r"the node name becomes an absolute": (
        "Rename the node without the leading slash (`onnxlint-client fix --safe-names` does "
        "so), or use NNEF-Tools 1.0.6 or later."
    ),
    r"only one leading slash|leaves the output directory": (
        "Rename the node; `onnxlint-client fix --safe-names` does so."
    ),
    r"NaN or infinity": "Replace infinities with large finite values, and look into any NaN.",
    r"a constant cannot be a graph output": "Remove the output; its value is known beforehand.",
    r"subscripts must|an ellipsis": "Write the equation with a lower-case letter for each axis.",
}


def literal(text: str | None) -> str:
    return "NULL" if text is None else json.dumps(text)


def dtype_mask(names: Iterable[str]) -> int:
    return sum(
        1 << onnx.TensorProto.DataType.Value(name.upper()) for name in set(names)
    )


def lower_types(text: str) -> str:
    """Element types in prose are spelt as in the text syntax."""
    return re.sub(
        r"\b(U?INT\d+|B?FLOAT\d*|DOUBLE|BOOL)\b", lambda match: match[0].lower(), text
    )


def opset_range(bounds: list[int | None] | None) -> tuple[int, int | str]:
    first, last = bounds or (None, None)
    return first or 0, last or "INT32_MAX"


def operand_fields(operand: str) -> Json:
    kind, _, which = operand.partition(":")
    if kind == "attr":
        return {"operand": "OPERAND_ATTRIBUTE", "attribute": literal(which)}
    if which == "*":
        return {"operand": "OPERAND_EACH_INPUT"}
    if which:
        return {
            "operand": "OPERAND_INPUT" if kind == "in" else "OPERAND_OUTPUT",
            "slot": which,
        }
    return {"operand": f"OPERAND_{kind.upper()}"}


def dtype_rules(dtypes: Json) -> Iterator[Json]:
    """A release's lists of element types, as rules."""

    def rule(scope: str, severity: str, why: str, **demand: object) -> Json:
        require = {"kind": "dtype", "on": "self", **demand}
        return {"scope": scope, "require": require, "severity": severity, "why": why}

    scopes = {"initializer": "initializer", "graph_input": "io", "graph_output": "io"}
    for scope, key in scopes.items():
        keep, casts = dtypes[key]["keep"], dtypes[key]["cast"]
        yield rule(
            scope,
            "error",
            "this element type is not supported",
            **{"in": [*keep, *casts]},
        )
        # A weight that is cast matters only if a value is lost, which has rules of its own.
        for source, result in casts.items() if key == "io" else ():
            why = f"{source} becomes {result}, and so must the caller's buffer"
            yield rule(scope, "warn", why, **{"in": [source], "not": True})


class Tables:
    def __init__(self) -> None:
        self.numbers = Pool("double", "numbers")
        self.words = Pool("char *const", "words")
        self.predicates = Pool("struct predicate", "predicates")
        self.limits = Pool("struct target_limit", "limits", "\n")
        self.opsets = Pool("struct opset_limit", "opsets")
        self.ops = Pool("struct listed_op", "ops", "\n")
        self.verdicts = Pool("struct partition_verdict", "verdicts")
        self.kernel_types = Pool("struct kernel_types", "kernel_types")
        self.kernels = Pool("struct kernel", "kernels")
        self.op_kernels = Pool("struct op_kernels", "op_kernels", "\n")
        self.kernel_tables = Pool("struct kernel_table", "kernel_tables")
        self.facts = Pool("struct target_facts", "release_facts")
        self.releases = Pool("struct target_release", "releases", "\n")

    def word_list(self, words: list[str]) -> str:
        return self.words.add([*map(literal, words), "NULL"])

    def test_fields(self, test: Json) -> Json:
        kind, among = test["kind"], test.get("in", [])
        bounds = {
            "min": test.get("min", "-INFINITY"),
            "max": test.get("max", "INFINITY"),
        }
        if kind == "const":
            return {"test": "FOLDABLE" if test.get("fold") else "CONSTANT"}
        if kind == "dtype":
            return {"test": kind, "mask": hex(dtype_mask(among))}
        if kind == "storage":
            return {
                "test": kind,
                "mask": hex(sum(1 << STORAGE.index(field) for field in among)),
            }
        if kind == "static":
            return {
                "test": "NAMED" if test.get("named_ok") else kind,
                "min": test.get("from_axis"),
            }
        if kind == "value" and any(isinstance(value, str) for value in among):
            return {"test": "WORD", "words": self.word_list(among)}
        if kind == "value":
            return {
                "test": "NUMBERS",
                "mask": sum(1 << index for index in test.get("index", [])),
                "numbers": self.numbers.add(map(str, among)),
                "n_numbers": len(among),
                **bounds,
            }
        if kind == "text":
            for key, name in {
                "prefix": "",
                "contains": "",
                "chars": "CHARACTERS",
            }.items():
                if key in test:
                    return {"test": name or key, "words": self.word_list([test[key]])}
            return {"test": "ESCAPES"}
        return {"test": kind, **({} if kind == "present" else bounds)}

    def predicate(self, test: Json) -> str:
        fields = self.test_fields(test) | operand_fields(test["on"])
        fields["test"] = f"TEST_{fields['test'].upper()}"
        fields["is_negated"] = int(test.get("not", False))
        if "default" in test:
            fields["absent_value"] = literal(str(test["default"]))
        return braced(
            *(f".{k} = {v}" for k, v in fields.items() if v not in (0, None, "NULL"))
        )

    def limit(self, rule: Json) -> str:
        why = lower_types(rule["why"]).partition(", so the checker")[0]
        conditions = rule.get("when", [])
        remedies = (
            text for pattern, text in REMEDIES.items() if re.search(pattern, why)
        )
        return braced(
            f"SCOPE_{rule['scope'].upper()}",
            OUTCOMES[rule["severity"]],
            self.word_list(rule["ops"]) if "ops" in rule else "NULL",
            *opset_range(rule.get("opset")),
            self.predicates.add(map(self.predicate, [rule["require"], *conditions])),
            len(conditions),
            literal(why),
            literal(next(remedies, None)),
        )

    def kernel(self, kernel: Json) -> str:
        types = [
            braced(
                literal(variable),
                hex(dtype_mask(t[7:-1] for t in types if t[:7] == "tensor(")),
            )
            for variable, types in sorted(kernel["types"].items())
        ]
        first = kernel["since_version"]
        last = min(kernel["last_version"] or first, 0xFFFF)
        return braced(first, last, len(types), self.kernel_types.add(types))

    def kernel_table(self, survey: Json, releases: list[Json]) -> str:
        version = ".".join(survey["onnxruntime"].split(".")[:2])
        (release,) = (release for release in releases if release["version"] == version)
        (last_opset,) = (
            o["max"] for o in release["opsets"] if o["domain"] == "ai.onnx"
        )
        kernels: dict[tuple[str, str], list[Json]] = defaultdict(list)
        for kernel in survey["kernels"]:
            if kernel["domain"] in DOMAINS:
                kernels[kernel["op"], kernel["domain"]].append(kernel)
        expansions: dict[tuple[str, str], list[int]] = defaultdict(list)
        schemas: Iterable[Any] = onnx.defs.get_all_schemas_with_history()
        for schema in schemas:
            key = (schema.name, schema.domain)
            kernels.setdefault(key, [])
            expansions[key] += schema.all_function_opset_versions
        rows = [
            braced(
                literal(name),
                DOMAINS[domain],
                min(expansions[name, domain], default=0),
                self.kernels.add(map(self.kernel, kernels[name, domain])),
                len(kernels[name, domain]),
            )
            for name, domain in sorted(
                kernels, key=lambda k: (k[0], list(DOMAINS).index(k[1]))
            )
        ]
        table = braced(
            literal(version), last_opset, self.op_kernels.add(rows), len(rows)
        )
        return self.kernel_tables.add([table])

    def release_facts(self, release: Json, kernels: str) -> str:
        ops = release.get("ops", {})
        ranges = ops.get("opset_range", {})
        listed = sorted(
            braced(
                literal(name),
                literal(domain),
                *opset_range(ranges.get(name) if domain == "ai.onnx" else None),
                int(key == "supported"),
            )
            for key in ("supported", "unsupported")
            for domain, names in ops.get(key, {}).items()
            for name in names
        )
        opsets = [
            braced(literal(o["domain"]), o["min"], o["max"], OUTCOMES[o["severity"]])
            for o in release.get("opsets", [])
        ]
        rules = release.get("rules", [])
        if "dtypes" in release:
            rules = [*rules, *dtype_rules(release["dtypes"])]
        verdicts = [
            braced(v["partitions"], v["above_percent"], int(v["verdict"] == "yes"))
            for v in release.get("partitioning", {}).get("verdicts", [])
        ]
        facts = braced(
            release.get("ir", {}).get("max", 0),
            OUTCOMES[ops.get("unlisted", "unknown")],
            int(ops.get("ignore_domain", False)),
            int(ops.get("local_functions", False)),
            self.opsets.add(opsets),
            self.ops.add(listed),
            self.limits.add(map(self.limit, rules)),
            self.verdicts.add(verdicts),
            *map(len, (opsets, listed, rules, verdicts)),
            kernels,
        )
        return self.facts.add([facts])

    def target(self, index: int, name: str, folder: Path) -> str:
        label, description = TARGETS[name]
        versions, default = {"": "NULL"}, ""
        if name != "fp16":
            survey = json.loads((folder / "targets" / f"{name}.json").read_text())
            kernels = "NULL"
            if name == "onnxruntime":
                cpu = json.loads((folder / "ort-cpu-kernels.json").read_text())
                kernels = self.kernel_table(cpu, survey["versions"])
            versions = {
                r["version"]: self.release_facts(r, kernels) for r in survey["versions"]
            }
            default = survey["default_version"]
        releases = self.releases.add(
            braced(
                f"target_table + {index}", literal(v), literal(label.format(v)), facts
            )
            for v, facts in versions.items()
        )
        chosen = f"{releases} + {list(versions).index(default)}"
        return braced(
            literal(name), literal(description), releases, len(versions), chosen
        )


def onnx_releases(folder: Path) -> Pool:
    pool = Pool("struct onnx_release", "onnx_releases")
    for release in json.loads((folder / "versions.json").read_text())["releases"]:
        opsets = release["opsets"]
        pool.add(
            [braced(release["ir_version"], opsets["ai.onnx"], opsets["ai.onnx.ml"])]
        )
    return pool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surveys", type=Path)
    folder = parser.parse_args().surveys
    tables = Tables()
    rows = "".join(
        f"{tables.target(i, name, folder)},\n" for i, name in enumerate(sorted(TARGETS))
    )
    parts = [
        "/* Generated by scripts/generate_targets.py. */\n",
        *(
            pool.definition()
            for pool in (onnx_releases(folder), *vars(tables).values())
        ),
        f"const struct target target_table[] = {{\n{rows}}};\n",
    ]
    (SOURCE_DIR / "targets/targets.inc").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
