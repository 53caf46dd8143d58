"""Checks random graphs of layers against the reference, under random flags.

Usage: graphs.py FOLDER FIRST_SEED COUNT
"""

import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

LAYOUTS = [
    "nhwc",
    "nchw",
    "nhwc",
    "nchw4",
    "cnhw4",
    "nchw8",
    "texture(cw, nh)",
    "texture(w, h, nc)",
]


class Tensor(NamedTuple):
    name: str
    layout: str
    extents: dict


def is_plain(layout):
    return layout.isalpha()


def get_axes(layout):
    return layout if is_plain(layout) else "nchw"


class Graph:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.element = self.random.choice(["f32", "f16"])
        self.dynamic = self.random.choice(["", "", "n", "nhw"])
        self.arguments, self.inputs, self.body = [], [], []

    def type(self, tensor):
        is_data = "n" in tensor.extents
        shape = "x".join(
            "?" if is_data and axis in self.dynamic else str(tensor.extents[axis])
            for axis in get_axes(tensor.layout)
        )
        if is_plain(tensor.layout):
            return f"tensor<{shape}x{self.element}>"
        return f"!dwconv.packed<{shape}x{self.element}, {tensor.layout}>"

    def laid(self, tensor):
        return self.type(tensor) + (f" as {tensor.layout}" if is_plain(tensor.layout) else "")

    def use(self, tensor):
        return f"{tensor.name} : {self.laid(tensor)}"

    def define(self, layout, extents):
        return Tensor(f"%v{len(self.body)}", layout, extents)

    def argument(self, layout, extents, attributes=""):
        tensor = Tensor(f"%a{len(self.arguments)}", layout, extents)
        self.arguments.append(f"{tensor.name}: {self.type(tensor)} {attributes}")
        shape = "x".join(str(extents[axis]) for axis in get_axes(layout))
        self.inputs.append(f"--input={shape}x{self.element}=random")
        return tensor

    def weights(self, layout, extents):
        if self.random.random() < 0.5:
            return self.argument(layout, extents, self.random.choice(["", "{dwconv.unchanging}"]))

        def draw(axes):
            if not axes:
                return self.random.randint(-4, 4) / 4
            return [draw(axes[1:]) for _ in range(extents[axes[0]])]

        tensor = self.define(layout, extents)
        self.body.append(
            f"{tensor.name} = arith.constant dense<{draw(layout)}> : {self.type(tensor)}"
        )
        return tensor

    def relayout(self, source):
        result = self.define(self.random.choice(LAYOUTS), source.extents)
        op = "unpack" if is_plain(result.layout) else "pack"
        self.body.append(f"{result.name} = dwconv.{op} {self.use(source)} -> {self.laid(result)}")
        return result

    def empty(self, layout, like):
        sizes = []
        for axis in (axis for axis in layout if axis in self.dynamic):
            size, dim = f"%v{len(self.body)}", get_axes(like.layout).index(axis)
            op = (
                f"tensor.dim {like.name}, %c"
                if is_plain(like.layout)
                else f"dwconv.dim {like.name}, "
            )
            self.body.append(f"{size} = {op}{dim} : {self.type(like)}")
            sizes.append(size)
        tensor = self.define(layout, like.extents)
        self.body.append(f"{tensor.name} = tensor.empty({', '.join(sizes)}) : {self.type(tensor)}")
        return tensor

    def conv(self, source, others):
        taps, channels = self.random.choice([1, 3, 7]), source.extents["c"]
        filter = self.weights(
            self.random.choice(["hwc", "chw"]), {"c": channels, "h": taps, "w": taps}
        )
        text = f"dwconv.conv input({self.use(source)}) filter({self.use(filter)})"
        if self.random.random() < 0.5:
            text += f" bias({self.use(self.weights('c', {'c': channels}))})"
        epilogue = ""
        if self.random.random() < 0.4:
            text += f" extras({self.use(self.random.choice(others))})"
            epilogue = (
                "{ ^bb0(%s: f32, %r: f32): %t = arith.addf %s, %r : f32 dwconv.yield %t : f32 }"
            )
        layout = self.random.choice(LAYOUTS[:4] if self.random.random() < 0.7 else LAYOUTS)
        if is_plain(layout):
            outs = self.empty(layout, source)
            text += f" outs({outs.name} : {self.type(outs)})"
        result, pads = self.define(layout, source.extents), [taps // 2] * 2
        self.body.append(
            f"{result.name} = {text} low {pads} high {pads} -> {self.laid(result)} {epilogue}"
        )
        return result

    def write(self):
        extents = dict(
            zip("nchw", (self.random.randint(1, most) for most in (3, 9, 6, 9)), strict=True)
        )
        data = [self.argument(self.random.choice(LAYOUTS), extents)]
        for _ in range(self.random.randint(2, 6)):
            source = self.random.choice(data[-2:])
            data.append(
                self.conv(source, data) if self.random.random() < 0.7 else self.relayout(source)
            )
        results = [data[-1], *self.random.choices(data, k=self.random.randint(0, 2))]
        types = ", ".join(map(self.type, results))
        lines = [f"func.func @graph({', '.join(self.arguments)}) -> ({types}) {{"]
        lines += [f"%c{dim} = arith.constant {dim} : index" for dim in range(4)]
        lines += [*self.body, f"return {', '.join(r.name for r in results)} : {types}"]
        return "\n  ".join(lines) + "\n}\n"


def check(folder, seed):
    graph = Graph(seed)
    path = folder / f"graph{seed}.mlir"
    path.write_text(graph.write())
    flags = [f"--packing={graph.random.choice(['auto', 'none', 'c4', 'texture'])}", "--verify-each"]
    flags += graph.random.choice([[], [], ["--views"]])
    # Only textures let a layer with a bias and a residual fit four buffers.
    if "--packing=none" not in flags:
        flags += graph.random.choice(
            [[], ["--profile=portable"], ["--profile=adreno"], ["--profile=mali"]]
        )
    command = ["dwconv-run", str(path), "--check", *flags, *graph.inputs]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        print(*command, "\n", run.stderr, file=sys.stderr)
    return run.returncode == 0


folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
folder.mkdir(parents=True, exist_ok=True)
failures = sum(not check(folder, seed) for seed in range(first, first + count))
sys.exit(1 if failures else 0)
