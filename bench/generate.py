#!/usr/bin/env python3
"""Prints a generated file of layers: varied.csv or sweep.csv."""

import argparse
import csv
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Shape(NamedTuple):
    c_in: int
    c_out: int
    groups: int
    h: int
    w: int
    kh: int
    kw: int
    stride: int = 1
    dilation: int = 1
    causal: bool = False

    def columns(self) -> dict[str, int]:
        """The layer's geometry, padded to keep its size."""
        dilation_h = self.dilation if self.kh > 1 else 1
        reach_h, reach_w = (self.kh - 1) * dilation_h, (self.kw - 1) * self.dilation
        left = reach_w if self.causal else reach_w // 2
        return {
            **dict(zip(self._fields[:7], self, strict=False)),
            "stride_h": self.stride if self.h > 1 else 1,
            "stride_w": self.stride,
            "dilation_h": dilation_h,
            "dilation_w": self.dilation,
            "pad_top": reach_h // 2,
            "pad_left": left,
            "pad_bottom": reach_h - reach_h // 2,
            "pad_right": reach_w - left,
        }


Row = dict[str, int | str]


def draw_stage(rng: random.Random) -> tuple[int, int, int]:
    """Channels, height and width of one stage of a vision network."""
    stage = rng.choice([1, 2, 2, 3, 3, 4, 4, 5])
    image = rng.choice([160, 192, 224, 224, 240, 256, 260, 299, 320, 380, 384, 512, 640])
    height = -(-image // 2**stage)
    width = height if rng.random() < 0.8 else round(height * rng.choice([0.75, 4 / 3, 2]))
    step = rng.choice([2, 4, 8, 8, 8, 8, 16, 32])
    channels = max(1, round(2**stage * rng.uniform(8, 48) / step)) * step
    return channels, height, width


def draw_small(rng: random.Random) -> Shape:
    c, h, w = draw_stage(rng)
    k = rng.choice([3, 3, 5])
    stride, dilation = rng.choice([(1, 1)] * 6 + [(2, 1)] * 3 + [(1, 2), (1, rng.choice([3, 6]))])
    return Shape(c, c, c, h, w, k, k, stride, dilation)


def draw_large(rng: random.Random) -> Shape:
    c, h, w = draw_stage(rng)
    k = rng.choice([7, 7, 7, 7, 9, 9, 11, 13, 17, 21, 27, 29, 31])
    stride, dilation = rng.choice([(1, 1)] * 8 + [(2, 1), (1, 3)]) if k <= 11 else (1, 1)
    return Shape(c, c, c, h, w, k, k, stride, dilation)


def draw_strip(rng: random.Random) -> Shape:
    if rng.random() < 0.4:
        c, h, w = draw_stage(rng)
        k = rng.choice([7, 11, 15, 21])
        return Shape(c, c, c, h, w, *rng.choice([(1, k), (k, 1)]))
    causal = rng.random() < 0.4
    c = rng.choice([768, 1024, 2048, 3072, 5120] if causal else [144, 176, 256, 384, 512, 1024])
    w = rng.choice([128, 250, 375, 512, 750, 1024, 1500, 4096])
    k = rng.choice([3, 4, 4] if causal else [5, 7, 9, 15, 31, 33, 39, 51, 63])
    return Shape(c, c, c, 1, w, 1, k, causal=causal)


def draw_grouped(rng: random.Random) -> Shape:
    c, h, w = draw_stage(rng)
    stride = rng.choice([1, 1, 1, 2])
    if rng.random() < 0.35:
        k = rng.choice([3, 3, 5, 7])
        return Shape(c, c * rng.choice([2, 2, 4]), c, h, w, k, k, stride)
    width = rng.choice([2, 4, 4, 8, 8, 8, 16, 16, 24])
    groups = max(2, c // width)
    return Shape(groups * width, groups * width, groups, h, w, 3, 3, stride)


def varied(seed: int, count: int) -> Iterator[Row]:
    """Layers like those of real networks, none of them in layers.csv."""
    rng = random.Random(seed)
    with Path(__file__).with_name("layers.csv").open() as file:
        seen = {tuple(int(row[key]) for key in Shape._fields[:7]) for row in csv.DictReader(file)}
    draws = {"small": draw_small, "large": draw_large, "strip": draw_strip, "grouped": draw_grouped}
    order = ["small", "large", "strip", "small", "grouped", "small", "large"]
    for index in range(count):
        family = order[index % len(order)]
        while (shape := draws[family](rng))[:7] in seen:
            pass
        seen.add(shape[:7])
        # Millions of elements fill a GPU; billions of products only waste its time.
        elements = shape.c_out * shape.h * shape.w
        products = elements * shape.kh * shape.kw * shape.c_in // shape.groups
        fits = min(80_000_000 // elements, 10_000_000_000 // products)
        batches = [batch for batch in (2, 4, 8, 16, 32, 64, 128) if batch <= fits] or [2]
        yield {
            # Every fourth layer is held out, to judge a model that the rest have fitted.
            "name": f"{'judge' if index % 4 == 3 else 'fit'}-{index:03}",
            "family": family,
            **shape.columns(),
            "activation": rng.choice(["none", "relu", "relu6", "silu", "hardswish", "gelu"]),
            "large_batch": rng.choice(batches[-3:]),
        }


def sweep() -> Iterator[Row]:
    """Width and channels by ones across a power of two. A family is one series."""
    for k in (3, 7):
        for axis, middle in (("w", 64), ("c", 128)):
            for size in range(middle - 4, middle + 5):
                c, w = (size, 56) if axis == "c" else (128, size)
                yield {
                    "name": f"k{k}-{axis}-{size}",
                    "family": f"k{k}-{axis}",
                    **Shape(c, c, c, 56, w, k, k).columns(),
                    "activation": "relu",
                    "large_batch": 64,
                }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", choices=["varied", "sweep"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=280)
    args = parser.parse_args()
    if args.count < 1:
        parser.error(f"expected a positive --count, got {args.count}")
    rows = list(varied(args.seed, args.count) if args.file == "varied" else sweep())
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
