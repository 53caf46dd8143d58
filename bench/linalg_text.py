"""Writes a 2D float layer in linalg's named ops, as a front end would."""

import json
import math
from collections.abc import Iterable

from table import Row

# Each takes %v, an f32, and leaves %r.
ACTIVATIONS = {
    "none": ["%r = arith.mulf %v, %one"],
    "relu": ["%r = arith.maximumf %v, %zero"],
    "relu6": ["%a = arith.maximumf %v, %zero", "%r = arith.minimumf %a, %six"],
    "silu": [
        "%a = arith.negf %v",
        "%e = math.exp %a",
        "%d = arith.addf %e, %one",
        "%r = arith.divf %v, %d",
    ],
    "hardswish": [
        "%a = arith.addf %v, %three",
        "%c = arith.maximumf %a, %zero",
        "%d = arith.minimumf %c, %six",
        "%e = arith.mulf %v, %d",
        "%r = arith.divf %e, %six",
    ],
    "gelu": [
        "%a = arith.mulf %v, %root",
        "%c = math.erf %a",
        "%d = arith.addf %c, %one",
        "%e = arith.mulf %v, %half",
        "%r = arith.mulf %d, %e",
    ],
}
CONSTANTS = {"zero": 0, "half": 0.5, "root": math.sqrt(0.5), "one": 1, "three": 3, "six": 6}

# By layout and whether there are groups: the op, then the axes of input, filter and result.
# g is the group, c an input channel within it and f an output channel; y and x are taps.
FORMS = {
    ("nhwc", False): ("depthwise_conv_2d_nhwc_hwc", "nhwg", "yxg", "npqg"),
    ("nchw", False): ("depthwise_conv_2d_nchw_chw", "nghw", "gyx", "ngpq"),
    ("nhwc", True): ("conv_2d_nhwgc_gfhwc", "nhwgc", "gfyxc", "npqgf"),
    ("nchw", True): ("conv_2d_ngchw_gfchw", "ngchw", "gfcyx", "ngfpq"),
}


def is_supported(row: Row) -> bool:
    plain = {"rank": "2", "transposed": "no", "pad_mode": "constant", "pad_value": ""}
    return (
        all(row[column] == value for column, value in plain.items())
        and row["layout"] in ("nhwc", "nchw")
        and row["dtype"] in ("f16", "f32")
        and row["activation"] in ACTIVATIONS
    )


def write_linalg(row: Row) -> tuple[str, list[list[int]]]:
    """The function `main` for a row of `dwconv-bench --list`, and its arguments' shapes."""
    dtype = row["dtype"]
    groups = int(row["groups"])
    low = {"h": int(row["pad_top"]), "w": int(row["pad_left"])}
    high = {"h": int(row["pad_bottom"]), "w": int(row["pad_right"])}
    columns = {"n": "batch", "h": "h", "w": "w", "y": "kh", "x": "kw"}
    size = {axis: int(row[column]) for axis, column in columns.items()}
    size |= {"g": groups, "c": int(row["c_in"]) // groups, "f": int(row["c_out"]) // groups}
    padded = size | {axis: size[axis] + low[axis] + high[axis] for axis in "hw"}
    for axis, taps, result in ("hyp", "wxq"):
        reach = (size[taps] - 1) * int(row[f"dilation_{axis}"])
        size[result] = (padded[axis] - reach - 1) // int(row[f"stride_{axis}"]) + 1
    op, x, w, y = FORMS[row["layout"], size["c"] * size["f"] > 1]
    b = [axis for axis in y if axis in "gf"]

    def tensor(axes: Iterable[str], element: str = dtype, sizes: dict[str, int] = size) -> str:
        return f"tensor<{'x'.join(str(sizes[axis]) for axis in axes)}x{element}>"

    def pair(name: str) -> str:
        return f"dense<[{row[name + '_h']}, {row[name + '_w']}]> : tensor<2xi64>"

    def indexed(axes: Iterable[str]) -> str:
        return f"affine_map<({', '.join(y)}) -> ({', '.join(axes)})>"

    body = ["%v = arith.addf %sum, %wide", *ACTIVATIONS[row["activation"]]]
    widen, narrow = ("extf", "truncf") if dtype == "f16" else ("bitcast", "bitcast")
    lines = [
        f"func.func @main(%x: {tensor(x)}, %w: {tensor(w)}, %b: {tensor(b)}) -> {tensor(y)} {{",
        *(f"%{name} = arith.constant {value:.9e} : f32" for name, value in CONSTANTS.items()),
        f"%nothing = arith.constant 0.0 : {dtype}",
        f"%padded = tensor.pad %x low{[low.get(axis, 0) for axis in x]}",
        f"    high{[high.get(axis, 0) for axis in x]} {{",
        f"^bb0({', '.join(f'%at_{axis}: index' for axis in x)}):",
        f"  tensor.yield %nothing : {dtype}",
        f"}} : {tensor(x)} to {tensor(x, sizes=padded)}",
        f"%empty = tensor.empty() : {(sums := tensor(y, 'f32'))}",
        f"%zeros = linalg.fill ins(%zero : f32) outs(%empty : {sums}) -> {sums}",
        f"%sums = linalg.{op} {{strides = {pair('stride')}, dilations = {pair('dilation')}}}",
        f"    ins(%padded, %w : {tensor(x, sizes=padded)}, {tensor(w)})",
        f"    outs(%zeros : {sums}) -> {sums}",
        f"%out = tensor.empty() : {tensor(y)}",
        f"%y = linalg.generic {{indexing_maps = [{indexed(y)}, {indexed(b)}, {indexed(y)}],",
        f"    iterator_types = {json.dumps(['parallel'] * len(y))}}}",
        f"    ins(%sums, %b : {sums}, {tensor(b)}) outs(%out : {tensor(y)}) {{",
        f"^bb0(%sum: f32, %bias: {dtype}, %unused: {dtype}):",
        f"  %wide = arith.{widen} %bias : {dtype} to f32",
        *(f"  {line} : f32" for line in body),
        f"  %narrow = arith.{narrow} %r : f32 to {dtype}",
        f"  linalg.yield %narrow : {dtype}",
        f"}} -> {tensor(y)}",
        f"return %y : {tensor(y)}",
    ]
    return "\n  ".join(lines) + "\n}\n", [[size[axis] for axis in axes] for axes in (x, w, b)]
