#!/usr/bin/env python3
"""Surveys one release of a target by running it, and updates src/targets/data/TARGET.probed.txt.

It then rebuilds the client, and lists the probes on which `check --target` and the runtime
disagree. A false refusal fails the run. Needs numpy, onnx and onnxruntime.
"""

from __future__ import annotations

import argparse
import json
import pickle
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from probing import everyday, limits, models
from probing.drivers import Arrays
from probing.models import Probe
from probing.runtime import Runtime

ROOT = Path(__file__).resolve().parent.parent
PARENTS = 6
UNKNOWN_OPERATOR = re.compile("Can't create layer|No conversion rule found")
RANDOM = re.compile("Random|Bernoulli|Multinomial|Dropout")
Survey = tuple[str, set[tuple[str, str, int]], dict[str, list[Probe]]]


def differs(outputs: Arrays, expected: Arrays) -> bool:
    """By over 1% of the largest value."""
    for name, want in expected.items():
        if (got := outputs.get(name)) is None:
            continue
        if got.size != want.size:
            return True
        finite = np.isfinite(want := want.astype(float).ravel())
        error = np.abs(got.astype(float).ravel()[finite] - want[finite]).max(initial=0)
        if not error <= 0.01 * np.abs(want[finite]).max(initial=0) + 1e-4:
            return True
    return False


def attempt(runtime: Runtime, probes: Iterable[Probe]) -> Iterator[Probe]:
    for probe in probes:
        if probe.expected or probe.find_expected():
            answer = runtime.run(
                probe.model(), probe.case.operands(constant=False), probe.expected
            )
            if isinstance(answer, str):
                probe.outcome, probe.message = "refuses", answer
            else:
                is_wrong = not RANDOM.match(probe.case.op) and differs(
                    answer, probe.expected
                )
                probe.outcome = "wrong" if is_wrong else "ok"
            yield probe


def spread(probes: list[Probe], count: int) -> list[Probe]:
    """Some that differ, the one with the most inputs first."""
    probes = sorted(probes, key=lambda probe: -len(probe.case.inputs))
    return probes[:: max(1, len(probes) // count)][:count]


def probe_operator(runtime: Runtime, seeds: list[Probe]) -> list[Probe]:
    probes = list(attempt(runtime, seeds))
    for probe in spread([p for p in probes if p.outcome != "ok"], 2 * PARENTS):
        probes += attempt(runtime, models.reductions(probe))
        if any(x and x.array.dtype == bool for x in probe.case.inputs):
            probes += attempt(runtime, models.form_variants(probe))
    parents = spread([p for p in probes if p.outcome == "ok"], PARENTS)
    for probe in [] if parents else spread(probes, PARENTS):
        probes += attempt(runtime, models.form_variants(probe))
    for probe in spread(seeds, 4 * PARENTS):
        probes += attempt(runtime, models.all_fed(probe))
    values = models.attribute_values(seeds)
    for index, probe in enumerate(parents):
        variants = [
            *models.form_variants(probe),
            *models.reductions(probe),
            *models.attribute_variants(probe, values),
        ]
        variants += models.rank_variants(probe)
        if index < 2:
            variants += models.type_variants(probe)
            variants += models.opset_variants(probe)
        probes += attempt(runtime, variants)
    return probes


def survey(runtime: Runtime) -> Survey:
    """The release, the operator versions that it does not know, and the probes of the others."""
    unknown = {
        (schema.domain, schema.name, schema.since_version)
        for schema in models.all_schemas()
        if UNKNOWN_OPERATOR.search(
            str(runtime.run(models.bare_model(schema), None, {}))
        )
    }
    probes = {
        op: probe_operator(runtime, seeds) for op, seeds in models.seeds().items()
    }
    for probe in attempt(runtime, everyday.probes(seed=0)):
        probes.setdefault(probe.case.op, []).append(probe)
    return ".".join(runtime.version.split(".")[:2]), unknown, probes


def operator_facts(
    unknown: set[tuple[str, str, int]], probes: dict[str, list[Probe]]
) -> Iterator[str]:
    known: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
    for schema in models.all_schemas():
        key = (schema.domain, schema.name, schema.since_version)
        tried = [] if schema.domain else probes.get(schema.name, [])
        works = any(
            p.outcome != "refuses" and p.schema.since_version == key[2] for p in tried
        )
        known[schema.domain or "ai.onnx", schema.name][key[2]] = (
            works or key not in unknown
        )
    for (domain, name), versions in known.items():
        if having := [version for version, is_known in versions.items() if is_known]:
            later = [version for version in versions if version > max(having)]
            yield f"has {domain} {name}" + (f":..{min(later) - 1}" if later else "")


def learn(target: str, release: str, probes: dict[str, list[Probe]]) -> Iterator[str]:
    def is_reliable(probe: Probe, cause: str) -> bool:
        """OpenCV 4 has neither integers nor fewer than two axes, so its driver feeds stand-ins."""
        if target != "opencv-dnn" or cause.endswith(" fed"):
            return True
        if not release.startswith("4."):
            # A quantised model goes to the old engine, which has operators for these.
            return not cause.endswith("int8")
        fed = probe.case.operands(constant=False).values()
        return " type " not in cause and all(array.ndim > 1 for array in fed)

    for tried in probes.values():
        yield from limits.Learner(tried, is_reliable).limits()


def add_release(path: Path, release: str) -> list[str]:
    text = path.read_text()
    (line,) = re.findall("(?m)^releases .*", text)
    releases = sorted(
        {*line.split()[1:], release}, key=lambda r: [*map(int, r.split("."))]
    )
    path.write_text(text.replace(line, " ".join(["releases", *releases])))
    return releases


def read_facts(path: Path) -> dict[str, set[str]]:
    """The releases of each fact."""
    facts: dict[str, set[str]] = defaultdict(set)
    text = path.read_text().replace("\n  ", " ") if path.exists() else ""
    for releases, statement in re.findall(r"(?m)^@(\S+) (.*)", text):
        words = statement.split()
        is_list = words[0] == "has"
        for fact in (
            [f"has {words[1]} {op}" for op in words[2:]]
            if is_list
            else limits.unmerged(statement)
        ):
            facts[fact] |= set(releases.split(","))
    return facts


def write_facts(path: Path, facts: dict[str, set[str]], order: list[str]) -> None:
    groups = defaultdict(list)
    for fact, releases in sorted(facts.items()):
        if releases:
            groups[",".join(sorted(releases, key=order.index))].append(fact)
    lines = ["# Written by scripts/probe_target.py."]
    for prefix, group in sorted(groups.items()):
        lists = defaultdict(list)
        for _, domain, op in (
            fact.split() for fact in group if fact.startswith("has ")
        ):
            lists[domain].append(op)
        statements = [f"has {domain} {' '.join(ops)}" for domain, ops in lists.items()]
        statements += limits.merged(
            [fact for fact in group if not fact.startswith("has ")]
        )
        wrapper = textwrap.TextWrapper(
            100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        lines += [
            "",
            *(wrapper.fill(f"@{prefix} {statement}") for statement in statements),
        ]
    path.write_text("\n".join(lines) + "\n")


def verify(client: Path, target: str, probes: list[Probe], verbose: bool) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for index, probe in enumerate(probes):
            Path(folder, f"{index}.onnx").write_bytes(probe.model())
        command = [
            str(client),
            "check",
            "--no-daemon",
            "--format=jsonl",
            "--select=target-*",
            f"--target={target}",
            folder,
        ]
        output = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, check=False
        ).stdout
    counts: Counter[str] = Counter()
    for answer in map(json.loads, output.splitlines()):
        if "path" not in answer:
            continue
        probe = probes[int(Path(answer["path"]).stem)]
        errors = {
            d["rule"]: d["message"]
            for d in answer["diagnostics"]
            if d["severity"] == "error"
        }
        said = (
            "refuses"
            if errors.keys() - {"target-wrong-result"}
            else "wrong"
            if errors
            else "ok"
        )
        is_false = said != "ok" and probe.outcome not in (said, "refuses")
        # Along an axis of one element, a wrong method can give the right answer.
        if (
            is_false
            and said == "wrong"
            and any(1 in x.array.shape for x in probe.case.inputs if x)
        ):
            continue
        verdict = (
            "FALSE"
            if is_false
            else "missed"
            if said == "ok" != probe.outcome
            else "right"
        )
        counts[f"{probe.outcome} {verdict}"] += 1
        if is_false or (verbose and verdict == "missed"):
            stored = [i for i, x in enumerate(probe.case.inputs) if x and x.is_constant]
            print(
                verdict,
                probe.outcome,
                probe.case,
                f"stored={stored} free={probe.free_axes}",
                *errors.values(),
                probe.message,
                sep="\t",
            )
    print(*(f"{name}: {count}" for name, count in sorted(counts.items())), sep="\n")
    return bool(counts) and not any("FALSE" in name for name in counts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["opencv-dnn", "openvino"])
    parser.add_argument("python", help="a Python that has the runtime and numpy")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument(
        "--reuse", action="store_true", help="take the outcomes of the last run"
    )
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="list the misses too"
    )
    args = parser.parse_args()

    runtime = Runtime(args.target, args.python)
    saved = args.build / f"{args.target}-{runtime.version}.probes"
    if not args.reuse:
        saved.write_bytes(pickle.dumps(survey(runtime)))
    release, unknown, probes = pickle.loads(saved.read_bytes())

    data = ROOT / "src/targets/data"
    facts = read_facts(data / f"{args.target}.probed.txt")
    for releases in facts.values():
        releases.discard(release)
    for fact in (
        *operator_facts(unknown, probes),
        *learn(args.target, release, probes),
    ):
        facts[fact].add(release)
    write_facts(
        data / f"{args.target}.probed.txt",
        facts,
        add_release(data / f"{args.target}.txt", release),
    )

    subprocess.run(
        ["cmake", "--build", args.build, "--target", "onnxlint-client"],
        stdout=subprocess.DEVNULL,
        check=True,
    )
    tried = [probe for group in probes.values() for probe in group]
    return not verify(
        args.build / "onnxlint-client", f"{args.target}@{release}", tried, args.verbose
    )


if __name__ == "__main__":
    sys.exit(main())
