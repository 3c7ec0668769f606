"""`python -m onnxlint`: the commands that run a model. onnxlint-client has all the others."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import ModelError, __version__


def _named(form: str, read: Callable[[str], Any]) -> Callable[[str], tuple[str, Any]]:
    def parse(text: str) -> tuple[str, Any]:
        name, _, value = text.rpartition("=")
        try:
            if name:
                return name, read(value)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected {form}, not {text!r}")

    return parse


def _shape(text: str) -> list[int]:
    return [int(size) for size in text.split(",")] if text else []


def _range(text: str) -> tuple[float, float]:
    lowest, highest = map(float, text.split(".."))
    if not lowest <= highest:
        raise ValueError
    return lowest, highest


def _add_shared_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "samples",
        nargs="*",
        metavar="SAMPLES.npz",
        help="an array for each input; without any, samples are random",
    )
    command.add_argument(
        "--provider", action="append", help="an ONNX Runtime execution provider; repeatable"
    )
    command.add_argument("--format", choices=("text", "json"), default="text")
    group = command.add_argument_group("random samples")
    group.add_argument("--count", type=int, metavar="N", help="how many; 4 by default")
    group.add_argument("--seed", type=int, metavar="N")
    for option, key, form, read, purpose in (
        ("--input-shape", "input_shapes", "NAME=1,3,224,224", _shape, "an input's shape"),
        ("--dim", "dims", "NAME=SIZE", int, "a dynamic dimension's size"),
        ("--input-range", "input_ranges", "NAME=LO..HI", _range, "the values that an input takes"),
    ):
        group.add_argument(
            option,
            dest=key,
            metavar=form,
            type=_named(form, read),
            action="append",
            help=f"{purpose}; repeatable",
        )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m onnxlint",
        description="Runs models in ONNX Runtime. To check, describe or repair one, use onnxlint-client.",
    )
    parser.add_argument("--version", action="version", version=f"onnxlint {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    observe = commands.add_parser(
        "observe",
        help="record each tensor's extent and first NaN",
        epilog="The exit status is 1 after a NaN.",
    )
    observe.add_argument("model", metavar="MODEL")
    observe.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save the extents here, for onnxlint-client's --ranges",
    )
    _add_shared_options(observe)
    compare = commands.add_parser(
        "compare",
        help="find where two models part",
        epilog="The exit status is 1 if an output differs.",
    )
    compare.add_argument("model", metavar="A")
    compare.add_argument("other", metavar="B")
    compare.add_argument(
        "--tolerance",
        type=float,
        metavar="ERROR",
        help="relative; by default 0.001, 0.02 with float16, 0.2 with quantisation",
    )
    _add_shared_options(compare)
    return parser


def _samples(options: argparse.Namespace) -> Any:
    from .runtime import load_samples, random_samples

    given = {
        key: getattr(options, key)
        for key in ("count", "seed", "input_shapes", "dims", "input_ranges")
    }
    chosen: dict[str, Any] = {
        key: dict(value) if isinstance(value, list) else value
        for key, value in given.items()
        if value is not None
    }
    if not options.samples:
        return random_samples(options.model, **chosen)
    if chosen:
        raise ValueError("the options for random samples do not go with a file of samples")
    return load_samples(options.model, options.samples)


def _run(options: argparse.Namespace) -> int:
    from .runtime import Comparison, Observation, compare, observe

    result: Comparison | Observation
    if options.command == "compare":
        result = compare(
            options.model,
            options.other,
            _samples(options),
            tolerance=options.tolerance,
            providers=options.provider,
        )
        is_clean = result.ok
    else:
        output = options.output
        if (
            output
            and os.path.exists(output)
            and any(os.path.samefile(output, file) for file in (options.model, *options.samples))
        ):
            raise ValueError(f"the output {output!r} is one of the files to read")
        result = observe(options.model, _samples(options), providers=options.provider)
        is_clean = not result.first_nan
        if output:
            result.save(output)
    print(json.dumps(result.to_dict(), allow_nan=False) if options.format == "json" else result)
    return 0 if is_clean else 1


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    # argparse takes no positional argument after an option, once it has matched "*" to nothing.
    options, rest = parser.parse_known_args(arguments)
    if unknown := [word for word in rest if word.startswith("-")]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    options.samples += rest
    try:
        return _run(options)
    except (ImportError, MemoryError, ModelError, OSError, RuntimeError, ValueError) as error:
        for line in str(error).splitlines():
            print("onnxlint:", line if line.isprintable() else ascii(line)[1:-1], file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
