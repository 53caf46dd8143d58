"""Checks each named layout's bytes against its formula in docs/layouts.md.

Usage: layout_bytes.py FOLDER
"""

import itertools
import json
import math
import struct
import subprocess
import sys
from pathlib import Path

N, C, H, W = 2, 10, 3, 5
C4, C8 = 3, 2

# A formula gives an element's offset, or its texel and lane.
DATA = {
    "nhwc": lambda n, c, h, w: ((n * H + h) * W + w) * C + c,
    "nchw4": lambda n, c, h, w: (((n * C4 + c // 4) * H + h) * W + w) * 4 + c % 4,
    "cnhw4": lambda n, c, h, w: (((c // 4 * N + n) * H + h) * W + w) * 4 + c % 4,
    "nchw8": lambda n, c, h, w: (((n * C8 + c // 8) * H + h) * W + w) * 8 + c % 8,
    "cnhw8": lambda n, c, h, w: (((c // 8 * N + n) * H + h) * W + w) * 8 + c % 8,
    "texture(w, h, nc)": lambda n, c, h, w: (w, h, n * C4 + c // 4, c % 4),
    "texture(cw, nh)": lambda n, c, h, w: (c // 4 * W + w, n * H + h, 0, c % 4),
}
FILTERS = {
    "hwc": lambda c, h, w: (h * W + w) * C + c,
    "chw4": lambda c, h, w: ((c // 4 * H + h) * W + w) * 4 + c % 4,
    "texture(hw, c)": lambda c, h, w: (h * W + w, c // 4, 0, c % 4),
}
BIASES = {"texture(c, _)": lambda c: (c // 4, 0, 0, c % 4)}


def spell(axes):
    return "x".join(str({"n": N, "c": C, "h": H, "w": W}[axis]) for axis in axes) + "xf32"


def check(folder, axes, shape, layout, formula):
    values = range(1, math.prod(shape) + 1)
    data = struct.pack(f"<{len(values)}f", *values).hex()
    if layout.isalpha():
        op, result, named = "unpack", f"tensor<{spell(layout)}>", f"as {layout}"
    else:
        op, result, named = "pack", f"!dwconv.packed<{spell(axes)}, {layout}>", ""
    text = f"""func.func @f() -> {result} {{
      %x = arith.constant dense<"0x{data}"> : tensor<{spell(axes)}>
      %y = dwconv.{op} %x : tensor<{spell(axes)}> as {axes} -> {result} {named}
      return %y : {result}
    }}"""
    subprocess.run(["dwconv-compile", "-", f"--emit-dir={folder}"], input=text.encode(), check=True)
    [constant] = json.loads((folder / "manifest.json").read_text())["constants"]
    stored = [
        value for (value,) in struct.iter_unpack("<f", (folder / constant["file"]).read_bytes())
    ]

    expected = [0] * len(stored)
    for value, position in zip(values, itertools.product(*map(range, shape)), strict=True):
        offset = formula(*position)
        if "extent" in constant:
            (x, y, z, lane), (width, height, _) = offset, constant["extent"]
            assert x < width and y < height, layout
            offset = ((z * height + y) * width + x) * 4 + lane
        expected[offset] = value
    assert stored == expected, layout


for axes, shape, formulas in [
    ("nchw", (N, C, H, W), DATA),
    ("chw", (C, H, W), FILTERS),
    ("c", (C,), BIASES),
]:
    for layout, formula in formulas.items():
        check(Path(sys.argv[1]), axes, shape, layout, formula)
