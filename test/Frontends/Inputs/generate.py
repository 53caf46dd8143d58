"""Prints random layers for compare.py: a convolution among reshapes, transposes, casts,
pads and broadcast operands. Many extents are 1, where axes are easiest to confuse."""

import random
import sys

# The dimensions of the input, the filter and the result. Capitals are taps.
OPS = {
    "depthwise_conv_1d_ncw_cw": ("ngw", "gW", "ngw"),
    "depthwise_conv_1d_nwc_wcm": ("nwg", "Wgf", "nwgf"),
    "depthwise_conv_2d_nhwc_hwc": ("nhwg", "HWg", "nhwg"),
    "depthwise_conv_2d_nchw_chw": ("nghw", "gHW", "nghw"),
    "depthwise_conv_2d_nhwc_hwcm": ("nhwg", "HWgf", "nhwgf"),
    "depthwise_conv_3d_ndhwc_dhwc": ("ndhwg", "DHWg", "ndhwg"),
    "conv_2d_ngchw_fgchw": ("ngihw", "fgiHW", "ngfhw"),
    "conv_2d_nhwgc_gfhwc": ("nhwgi", "gfHWi", "nhwgf"),
}


def spell(shape):
    return f"tensor<{''.join(f'{extent}x' for extent in shape)}f32>"


def draw_extent():
    return random.choice([1, 1, 2, 3, 4])


def merge(shape, dim):
    """The shape with `dim` and the next as one, and the reassociation."""
    groups = [[each] for each in range(len(shape))]
    groups[dim : dim + 2] = [[dim, dim + 1]]
    return [*shape[:dim], shape[dim] * shape[dim + 1], *shape[dim + 2 :]], groups


def split(shape, dim):
    factor = random.choice([each for each in range(1, shape[dim] + 1) if shape[dim] % each == 0])
    return [*shape[:dim], factor, shape[dim] // factor, *shape[dim + 1 :]]


class Function:
    def __init__(self):
        self.arguments, self.shapes, self.lines = [], [], []

    def emit(self, text):
        self.lines.append(f"  %{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def empty(self, shape):
        return self.emit(f"tensor.empty() : {spell(shape)}")

    def reshape(self, value, source, target, dim):
        types = f": {spell(source)} into {spell(target)}"
        if len(source) > len(target):
            return self.emit(f"tensor.collapse_shape {value} {merge(source, dim)[1]} {types}")
        groups = merge(target, dim)[1]
        return self.emit(f"tensor.expand_shape {value} {groups} output_shape {target} {types}")

    def transpose(self, value, source, order):
        target = [source[dim] for dim in order]
        outs = f"outs({self.empty(target)} : {spell(target)})"
        ins = f"ins({value} : {spell(source)})"
        return self.emit(f"linalg.transpose {ins} {outs} permutation = {order}"), target

    def pad(self, shape):
        low = [random.choice([0, 0, 1]) if extent > 1 else 0 for extent in shape]
        high = [random.choice([0, 0, 1]) if extent > 2 else 0 for extent in shape]
        source = [extent - a - b for extent, a, b in zip(shape, low, high, strict=True)]
        value = self.produce(source)
        element = self.emit(f"arith.constant {random.choice([0.0, 0.0, 1.5])} : f32")
        indices = ", ".join(f"%i{dim}: index" for dim in range(len(shape)))
        return self.emit(
            f"tensor.pad {value} low{low} high{high} {{ ^bb0({indices}): "
            f"tensor.yield {element} : f32 }} : {spell(source)} to {spell(shape)}"
        )

    def broadcast(self, shape):
        added = sorted(random.sample(range(len(shape)), random.randint(1, len(shape))))
        source = [extent for dim, extent in enumerate(shape) if dim not in added]
        ins = f"ins({self.produce(source)} : {spell(source)})"
        outs = f"outs({self.empty(shape)} : {spell(shape)})"
        return self.emit(f"linalg.broadcast {ins} {outs} dimensions = {added}")

    def argument(self, shape):
        loose = ["?" if random.random() < 0.15 else extent for extent in shape]
        name = f"%arg{len(self.arguments)}"
        self.arguments.append(f"{name}: {spell(loose)}")
        self.shapes.append("x".join(map(str, shape)) or "_")
        return self.emit(f"tensor.cast {name} : {spell(loose)} to {spell(shape)}")

    def produce(self, shape):
        """Returns a tensor of `shape`, made in a few steps from an argument."""
        step = random.choice(["argument"] * 4 + ["merge", "split", "transpose", "pad", "broadcast"])
        if step == "argument" or len(shape) < 2:
            return self.argument(shape)
        if step == "transpose":
            order = random.sample(range(len(shape)), len(shape))
            source = [shape[order.index(dim)] for dim in range(len(shape))]
            return self.transpose(self.produce(source), source, order)[0]
        if step in ("pad", "broadcast"):
            return getattr(self, step)(shape)
        dim = random.randrange(len(shape) - 1)
        source = split(shape, dim) if step == "merge" else merge(shape, dim)[0]
        return self.reshape(self.produce(source), source, shape, dim)

    def crop(self, value, shape):
        dim = random.randrange(len(shape))
        sizes, offsets = list(shape), [0] * len(shape)
        sizes[dim] = random.randint(1, shape[dim])
        offsets[dim] = random.randint(0, shape[dim] - sizes[dim])
        return self.emit(
            f"tensor.extract_slice {value}{offsets} {sizes} {[1] * len(shape)} "
            f": {spell(shape)} to {spell(sizes)}"
        ), sizes

    def consume(self, value, shape):
        step = random.choice(["merge", "split", "transpose", "crop", "add", "add", "diamond"])
        if step == "crop":
            return self.crop(value, shape)
        if step == "transpose":
            return self.transpose(value, shape, random.sample(range(len(shape)), len(shape)))
        if step in ("merge", "split") and len(shape) > 1:
            dim = random.randrange(len(shape) - 1)
            target = merge(shape, dim)[0] if step == "merge" else split(shape, dim)
            return self.reshape(value, shape, target, dim), target
        if step == "diamond":
            order = random.sample(range(len(shape)), len(shape))
            other, turned = self.transpose(value, shape, order)
            if turned != shape:
                other = self.transpose(other, turned, [order.index(d) for d in range(len(shape))])[
                    0
                ]
            other = self.emit(f"math.absf {other} : {spell(shape)}")
        else:
            other = self.broadcast(shape) if random.random() < 0.7 else self.produce(shape)
        return self.emit(f"arith.addf {value}, {other} : {spell(shape)}"), shape

    def convolve(self):
        name, (x_dims, w_dims, y_dims) = random.choice(list(OPS.items()))
        extents = {letter: draw_extent() for letter in "ngifdhwDHW"}
        spatial = [letter for letter in y_dims if letter in "dhw"]
        strides, dilations = ([random.choice([1, 1, 2]) for _ in spatial] for _ in range(2))
        inputs = dict(extents)
        for axis, stride, dilation in zip(spatial, strides, dilations, strict=True):
            reach = (extents[axis] - 1) * stride + (extents[axis.upper()] - 1) * dilation
            inputs[axis] = reach + random.choice([1, 1, 1, 2])
        x, w, y = (
            [inputs[d] for d in x_dims],
            [extents[d] for d in w_dims],
            [extents[d] for d in y_dims],
        )
        steps = f"tensor<{len(spatial)}xi64>"
        return self.emit(
            f"linalg.{name} {{strides = dense<{strides}> : {steps}, "
            f"dilations = dense<{dilations}> : {steps}}} "
            f"ins({self.produce(x)}, {self.produce(w)} : {spell(x)}, {spell(w)}) "
            f"outs({self.produce(y)} : {spell(y)}) -> {spell(y)}"
        ), y


def main(seed, count):
    random.seed(seed)
    for number in range(count):
        function = Function()
        value, shape = function.convolve()
        for _ in range(random.randint(0, 4)):
            value, shape = function.consume(value, shape)
        print("// -----\n// INPUTS:", *function.shapes)
        print(f"func.func @layer{number}({', '.join(function.arguments)}) -> {spell(shape)} {{")
        print(*function.lines, f"  return {value} : {spell(shape)}\n}}", sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
