"""The newest IR version and opsets that a release loads."""

from __future__ import annotations

from onnx import parser

from ort_survey.nodes import DOMAINS
from ort_survey.runtime import Runtime

FAR_AHEAD = 40


def model(ir_version: int, imports: dict[str, int]) -> bytes:
    """Neg has not changed since opset 13; a release may take an opset before it has its kernels."""
    listed = ", ".join(f'"{d}": {v}' for d, v in ({"": 13} | imports).items())
    text = f"""<ir_version: {ir_version}, opset_import: [{listed}]>
        g (float[1] x) => (float[1] y) {{ y = Neg(x) }}"""
    return bytes(parser.parse_model(text).SerializeToString())


def last_loaded(runtime: Runtime, models: list[bytes]) -> int:
    """The models are for the versions from 1 on."""
    failures = runtime.failures(models)
    return max((i + 1 for i, failure in enumerate(failures) if not failure), default=0)


def newest_ir(runtime: Runtime) -> int:
    return last_loaded(runtime, [model(n + 1, {}) for n in range(FAR_AHEAD)])


def newest_opsets(runtime: Runtime) -> dict[str, int]:
    """A release takes any import of a domain that it does not know."""
    newest = {
        domain or "ai.onnx": last_loaded(
            runtime, [model(7, {domain: n + 1}) for n in range(FAR_AHEAD)]
        )
        for domain in (*DOMAINS, "ai.onnx.training")
    }
    return {domain: last for domain, last in newest.items() if last < FAR_AHEAD}
