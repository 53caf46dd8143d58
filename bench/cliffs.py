#!/usr/bin/env python3
"""Reports the worst jumps in time per element in dwconv-bench's CSV for sweep.csv.

Sizes of equal alignment, up to 8 elements, may differ by 1.3x, and neighbors by 2x.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from table import Row, group_by, markdown, number, read_rows

SERIES = ("family", "batch", "dtype", "layout")
# Below this, the cost of a dispatch hides the kernel's.
SHORTEST_US = 20


class Jump(NamedTuple):
    series: str
    sizes: tuple[int, int]
    factor: float
    bound: float


def find_jumps(series: str, rows: list[Row], column: str) -> Iterator[Jump]:
    """A layer's name ends in its size, which its element count is a multiple of."""
    costs = {
        int(size): time / int(size)
        for row in rows
        if (size := row["name"].rpartition("-")[2]).isdecimal()
        and int(size) > 0
        and (time := number(row, column) or 0) > SHORTEST_US
    }
    for small, large in combinations(sorted(costs), 2):
        factor = max(costs[small] / costs[large], costs[large] / costs[small])
        if math.gcd(small, 8) == math.gcd(large, 8):
            yield Jump(series, (small, large), factor, 1.3)
        elif large == small + 1:
            yield Jump(series, (small, large), factor, 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path)
    parser.add_argument("--column", default="us", help="or untuned_us")
    args = parser.parse_args()
    rows = read_rows(args.times, ["name", args.column, *SERIES])
    series = group_by(rows, lambda row: " ".join(row[column] for column in SERIES))
    jumps = [jump for name in series for jump in find_jumps(name, series[name], args.column)]
    if not jumps:
        sys.exit(f"error: expected a sweep with times over {SHORTEST_US} us, got none")
    worst = (
        max(kind, key=lambda jump: jump.factor)
        for kind in group_by(jumps, lambda jump: (jump.series, jump.bound)).values()
    )
    lines = (
        [jump.series, "{} and {}".format(*jump.sizes), f"{jump.factor:.2f}", f"{jump.bound:g}"]
        for jump in sorted(worst, key=lambda jump: jump.bound / jump.factor)
    )
    print(markdown(["series", "sizes", "worst jump", "bound"], lines))
    cliffs = sum(jump.factor > jump.bound for jump in jumps)
    print(f"{cliffs} of {len(jumps)} pairs are past their bound")
    return 1 if cliffs else 0


if __name__ == "__main__":
    sys.exit(main())
