"""Compares dwconv with upstream MLIR's CPU lowering, on each function of a test file.

The cases of a file are divided by `// -----`, and may use the aliases at its top. Inputs
are small multiples of 1/8, so that f32 sums are exact and results must be equal. Comments
in a case change that:

  // INPUTS: 2x7x4 3x4 =2    the shape of each tensor and the value of each scalar
  // INEXACT                 the epilogue rounds, so dwconv-run's tolerance applies
"""

import argparse
import math
import random
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "tools/networks"))
import cpu

NPY_TYPES = {"f32": "<f4", "f16": "<f2", "bf16": "<V2", "i32": "<i4", "i16": "<i2", "i8": "|i1"}
TYPE = r"tensor<[^>]*>|\b(?:index|f32|i32)\b"


def draw(declared, given):
    if not declared.startswith("tensor"):
        return float(given[1:]) if declared == "f32" else int(given[1:])
    extents, element = cpu.split_type(declared)
    shape = [int(extent) for extent in (re.findall(r"\d+", given) if given else extents)]
    numbers = range(math.prod(shape))
    if element.startswith("i"):
        return cpu.Tensor(shape, element, [random.randint(-128, 127) for _ in numbers])
    return cpu.Tensor(shape, element, [random.randint(-16, 16) / 8 for _ in numbers])


def read_call(case):
    name, arguments, results = re.search(r"func @(\w+)\((.*?)\)\s*->(.*?)\{", case, re.S).groups()
    types = re.findall(TYPE, arguments)
    given = re.search(r"// INPUTS: (.*)", case)
    shapes = given[1].split() if given else [""] * len(types)
    values = [draw(*pair) for pair in zip(types, shapes, strict=True)]
    return cpu.Call(name, values, types, re.findall(TYPE, results))


def widen_text(text):
    text = re.sub(r"(?<![a-wyz])b?f16\b", "f32", text)
    return re.sub(r"arith\.(?:extf|truncf)(?!.*f64)", "arith.bitcast", text)


def widen_call(call):
    """The same call with f32 for every 16-bit float."""
    arguments = [
        cpu.Tensor(each.shape, widen_text(each.element), each.values)
        if isinstance(each, cpu.Tensor)
        else each
        for each in call.arguments
    ]
    types = (
        [widen_text(each) for each in side] for side in (call.argument_types, call.result_types)
    )
    return cpu.Call(call.function, arguments, *types)


def spell(value, declared, path):
    """Returns dwconv-run's spelling of a value, for which a tensor is saved."""
    if not isinstance(value, cpu.Tensor):
        return f"{declared}={value}"
    tensor = cpu.Tensor(value.shape, cpu.split_type(declared)[1], value.values)
    fields = {
        "descr": NPY_TYPES[tensor.element],
        "fortran_order": False,
        "shape": tuple(tensor.shape),
    }
    header = f"{fields}\n".encode()
    path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + tensor.to_bytes())
    return f"@{path}"


def agrees_on_device(source, call, expected, flags):
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "dwconv-run",
            "-",
            *flags,
            *([] if "// INEXACT" in source else ["--tolerance=0"]),
        ]
        for flag, values, types in (
            ("input", call.arguments, call.argument_types),
            ("expected-output", expected, call.result_types),
        ):
            for index, pair in enumerate(zip(values, types, strict=True)):
                command.append(f"--{flag}={spell(*pair, Path(folder, f'{flag}{index}.npy'))}")
        return subprocess.run(command, input=source.encode()).returncode == 0


def run_on_cpu(text, calls, command, libraries=()):
    if not command:
        return cpu.run(widen_text(text), [widen_call(call) for call in calls])
    return cpu.run(cpu.pipe(shlex.split(command), text.encode()).decode(), calls, libraries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--lower", help="a command that gives upstream the file; default: widen it")
    parser.add_argument("--run", action="append", default=[], help="flags for a dwconv-run")
    parser.add_argument("--host", help="a command whose output runs under mlir-runner")
    parser.add_argument("--library", type=Path, action="append", default=[], help="for --host")
    flags = parser.parse_args()

    random.seed(0)
    text = flags.file.read_text()
    preamble, *cases = text.split("// -----\n")
    calls = [read_call(case) for case in cases]
    expected = run_on_cpu(text, calls, flags.lower)
    outcomes = []
    for run in flags.run:
        for case, call, results in zip(cases, calls, expected, strict=True):
            agrees = agrees_on_device(preamble + case, call, results, shlex.split(run))
            outcomes.append((agrees, f"@{call.function} with {run}"))
    if flags.host:
        hosted = run_on_cpu(text, calls, flags.host, flags.library)
        for call, ours, theirs in zip(calls, hosted, expected, strict=True):
            outcomes.append((ours == theirs, f"@{call.function} under mlir-runner"))

    for agrees, name in outcomes:
        print("agrees:" if agrees else "DIFFERS:", name)
    return 0 if outcomes and all(agrees for agrees, _ in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
