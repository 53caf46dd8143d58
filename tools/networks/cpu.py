"""Runs functions of an MLIR module on the CPU, by upstream's passes and mlir-runner."""

import math
import re
import shutil
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PIPELINE = """builtin.module(
  func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith{include-apply-rescale},
            tosa-to-tensor),
  convert-elementwise-to-linalg,
  one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},
  buffer-deallocation-pipeline, convert-bufferization-to-memref,
  convert-linalg-to-loops, expand-strided-metadata, lower-affine, convert-scf-to-cf,
  convert-math-to-llvm, convert-math-to-libm, arith-expand, convert-to-llvm,
  reconcile-unrealized-casts)"""

# The codes of the `struct` module. It has none for bf16, which is half of an f32.
CODES = {"f32": "f", "f16": "e", "bf16": "f", "i32": "i", "i16": "h", "i8": "b"}


@dataclass
class Tensor:
    shape: list[int]
    element: str
    values: list[float]

    def type(self) -> str:
        return f"tensor<{''.join(f'{extent}x' for extent in self.shape)}{self.element}>"

    def to_bytes(self) -> bytes:
        """Rounds the values to the element type."""
        data = struct.pack(f"<{len(self.values)}{CODES[self.element]}", *self.values)
        if self.element != "bf16":
            return data
        words = (word for (word,) in struct.iter_unpack("<I", data))
        halves = [(word + 0x7FFF + (word >> 16 & 1)) >> 16 for word in words]
        return struct.pack(f"<{len(halves)}H", *halves)


@dataclass
class Call:
    function: str
    arguments: Sequence[Tensor | float]
    argument_types: Sequence[str]
    result_types: Sequence[str]


def split_type(tensor_type: str) -> tuple[list[str], str]:
    """The extents and the element of a type: (["?", "4"], "f32") for tensor<?x4xf32>."""
    *extents, element = tensor_type.removeprefix("tensor<").removesuffix(">").split("x")
    return extents, element


def find_llvm(folder: str) -> Path:
    """LLVM's `bin` or `lib`: that of the mlir-runner on the path, else Debian's."""
    runner = shutil.which("mlir-runner") or shutil.which("mlir-runner-22") or "mlir-runner"
    return Path(runner).resolve().parent.parent / folder


def pipe(command: Sequence[str | Path], source: bytes) -> bytes:
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE)
    if done.returncode != 0:
        raise SystemExit(f"error: {Path(command[0]).name} ended with status {done.returncode}")
    return done.stdout


def write_argument(name: str, value: Tensor | float, declared: str) -> str:
    if not isinstance(value, Tensor):
        return f"{name} = arith.constant {value} : {declared}\n"
    data = f'"0x{value.to_bytes().hex()}"' if value.values else ""
    return f"""{name}_data = arith.constant dense<{data}> : {value.type()}
        {name} = tensor.cast {name}_data : {value.type()} to {declared}\n"""


def write_printing(name: str, result: str, declared: str) -> str:
    """Prints the bits of each element as an i32, which loses nothing."""
    extents, element = split_type(declared)
    wide = "i32" if element.startswith("i") else "f32"
    widen = "bitcast" if element == wide else "extsi" if wide == "i32" else "extf"
    wide_type, bits_type = (f"tensor<{'x'.join([*extents, each])}>" for each in (wide, "i32"))
    return f"""{name}_wide = arith.{widen} {result} : {declared} to {wide_type}
        {name}_bits = arith.bitcast {name}_wide : {wide_type} to {bits_type}
        {name}_any = tensor.cast {name}_bits : {bits_type} to tensor<*xi32>
        func.call @printMemrefI32({name}_any) : (tensor<*xi32>) -> ()\n"""


def write_main(calls: Sequence[Call]) -> str:
    body = ""
    for number, call in enumerate(calls):
        names = [f"%c{number}_in{index}" for index in range(len(call.arguments))]
        body += "".join(map(write_argument, names, call.arguments, call.argument_types))
        body += f"""%c{number}:{len(call.result_types)} = func.call @{call.function}(
            {", ".join(names)}) : ({", ".join(call.argument_types)})
            -> ({", ".join(call.result_types)})\n"""
        for index, declared in enumerate(call.result_types):
            body += write_printing(f"%c{number}_out{index}", f"%c{number}#{index}", declared)
    return f"""func.func private @printMemrefI32(tensor<*xi32>)
        func.func @run_calls() {{\n{body}return\n}}\n"""


def read_printed(text: str, element: str) -> Tensor:
    header, _, data = text.partition("data =")
    sizes = re.findall(r"sizes = \[(.*?)\]", header)[0]
    shape = [int(extent) for extent in re.findall(r"\d+", sizes)]
    bits = [int(number) for number in re.findall(r"-?\d+", data)][: math.prod(shape)]
    if element.startswith("i"):
        return Tensor(shape, element, list(bits))
    floats = struct.unpack(f"{len(bits)}f", struct.pack(f"{len(bits)}i", *bits))
    return Tensor(shape, element, list(floats))


def run(module: str, calls: Sequence[Call], libraries: Sequence[Path] = ()) -> list[list[Tensor]]:
    """Returns the results of each call. `module` is text with upstream's ops alone."""
    # The calls go inside the module, if one is spelled out.
    opening = re.search(r"^module\b.*\{\n", module, re.MULTILINE)
    start = opening.end() if opening else 0
    program = module[:start] + write_main(calls) + module[start:]
    tools = find_llvm("bin")
    lowered = pipe(
        [tools / "mlir-opt", f"--pass-pipeline={' '.join(PIPELINE.split())}", "--emit-bytecode"],
        program.encode(),
    )
    utilities = [find_llvm("lib") / f"libmlir_{name}_utils.so" for name in ("runner", "c_runner")]
    shared = ",".join(map(str, [*utilities, *libraries]))
    printed = pipe(
        [
            tools / "mlir-runner",
            "-e=run_calls",
            "--entry-point-result=void",
            f"--shared-libs={shared}",
        ],
        lowered,
    )
    tensors = iter(printed.decode().split("Unranked Memref")[1:])
    return [
        [read_printed(next(tensors), split_type(each)[1]) for each in call.result_types]
        for call in calls
    ]
