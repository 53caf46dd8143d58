#!/usr/bin/env python3
"""Shows that the conformance program can fail: plant_faults.py BUILD_DIR [FLAG]...

Plants every fault in the compiler's sources behind a switch, builds the program
once, restores the sources, and runs random cases until each fault is caught.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

TRANSFORMS = Path(__file__).resolve().parents[2] / "lib/Transforms"
SWITCH = """#include <cstdlib>
#define PLANTED(number) (std::atoi(std::getenv("DWCONV_FAULT")) == (number))
"""


class Fault(NamedTuple):
    """`planted` replaces the first `original`. In it, ON tests the fault's switch."""

    name: str
    file: str
    original: str
    planted: str


FAULTS = [
    Fault("a border off by one", "Tiling/Input.cpp", "* spread + 1,", "* spread + 1 + ON,"),
    Fault(
        "batch and channel swapped in textures",
        "Tiling/Access.cpp",
        "getPhysicalIndex(tensor.layout, position), 1);",
        """[&] {
          auto index = getPhysicalIndex(tensor.layout, position);
          if (ON && tensor.layout.getOrder().take_front(2).equals({Axis::Batch, Axis::Channel}))
            std::swap(index[0], index[1]);
          return index;
        }(), 1);""",
    ),
    Fault(
        "sums with the precision of f16",
        "Tiling/Window.cpp",
        '  Location loc = builder.named("sum");',
        """  Location loc = builder.named("sum");
        if (ON && kernel.getSumType().isFloat() && kernel.input.getElementType().isF16()) {
          Value mask = builder.getConstant(builder.getI32IntegerAttr(-8192), tile.getLanes());
          Value bits = arith::BitcastOp::create(builder, mask.getType(), sum);
          bits = arith::AndIOp::create(builder, bits, mask);
          sum = arith::BitcastOp::create(builder, sum.getType(), bits);
        }""",
    ),
    Fault("no barrier after staging", "Tiling/Staged.cpp", "gpu::Barrier", "if (!ON) gpu::Barrier"),
    Fault(
        "matrices that spread a NaN",
        "Tiling/Matrix.cpp",
        "[&] { sumAgain(); }",
        "[&] { if (!ON) sumAgain(); }",
    ),
    Fault("reflection that repeats the edge", "Tiling/Input.cpp", "last * 2 -", "last * 2 + ON -"),
    Fault(
        "the filter's zero point dropped",
        "Tiling/Window.cpp",
        "kernel.problem.filterZeroPoint",
        "ON ? 0 : kernel.problem.filterZeroPoint",
    ),
    Fault("leftover taps dropped", "Tiling/TapLoops.cpp", "if (leftover)", "if (leftover && !ON)"),
    Fault(
        "spare lanes not zeroed",
        "Tiling/Epilogue.cpp",
        "if (!isReal.isTrue())",
        "if (!isReal.isTrue() && !ON)",
    ),
    Fault("bf16 truncated", "Legalize/Words.cpp", "bits + 0x7fff +", "bits + (ON ? 0 : 0x7fff) +"),
]


def build_with_faults(build: Path, program: Path) -> None:
    """Leaves the faulty program at `program`, and no copy of it in `build`."""
    originals = {fault.file: (TRANSFORMS / fault.file).read_text() for fault in FAULTS}
    sources = dict(originals)
    for number, fault in enumerate(FAULTS, 1):
        if fault.original not in sources[fault.file]:
            sys.exit(f"expected {fault.file} to have '{fault.original}', got other code")
        planted = fault.planted.replace("ON", f"PLANTED({number})")
        sources[fault.file] = sources[fault.file].replace(fault.original, planted, 1)
    try:
        for file, source in sources.items():
            (TRANSFORMS / file).write_text(SWITCH + source)
        subprocess.run(["cmake", "--build", build, "--target", "dwconv-conformance"], check=True)
        shutil.move(build / "test/bin/dwconv-conformance", program)
    finally:
        for file, source in originals.items():
            (TRANSFORMS / file).write_text(source)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "dwconv-conformance"
        build_with_faults(Path(sys.argv[1]), program)
        for number, fault in enumerate(FAULTS, 1):
            report = subprocess.run(
                [program, "--max-failures=1", "--brief", *sys.argv[2:]],
                env=os.environ | {"DWCONV_FAULT": str(number)},
                stdout=subprocess.PIPE,
                text=True,
                check=False,
            )
            failures = [line for line in report.stdout.splitlines() if line.startswith("FAIL")]
            missed += not failures
            print(f"{fault.name}: {failures[0] if failures else 'MISSED'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
