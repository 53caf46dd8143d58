#!/usr/bin/env python3
"""Compares dwconv with IREE's Vulkan back end, in compile time and in kernel time.

`compile` needs iree-base-compiler and no GPU. `run` needs its folder and iree-base-runtime.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import linalg_text
from compare import BIN, HERE, KEY, get_key, list_layers
from report import geometric_mean, least, ratio, spell
from table import group_by, markdown, number, read_rows

# One module runs each dispatch once and another this many times more, so that the
# difference leaves out IREE's allocating and submitting.
REPEATS = 40


def time_command(command: list[str], tries: int = 3) -> float | None:
    """The least wall time in milliseconds, or None if the command fails or takes minutes."""
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        try:
            # Waiting on a pipe is exact, where waiting with a timeout alone would poll.
            subprocess.run(command, check=True, capture_output=True, timeout=120)
        except subprocess.SubprocessError:
            return None
        times.append((time.perf_counter() - start) * 1e3)
    return min(times)


def compile_layers(args: argparse.Namespace, flags: list[str]) -> None:
    rows = list_layers([str(args.bin / "dwconv-bench"), str(args.layers), *flags])
    args.folder.mkdir(parents=True, exist_ok=True)
    entries: list[dict[str, Any]] = []
    for index, row in enumerate(filter(linalg_text.is_supported, rows)):
        text, shapes = linalg_text.write_linalg(row)
        stem = args.folder / str(index)
        Path(f"{stem}.mlir").write_text(text)
        ours = [str(args.bin / "dwconv-compile"), f"{stem}.mlir", f"--profile={args.profile}"]
        theirs = [args.iree_compile, f"{stem}.mlir", "--iree-hal-target-device=vulkan"]
        theirs.append(f"--iree-vulkan-target={args.iree_target}")
        repeat = f"--iree-hal-benchmark-dispatch-repeat-count={REPEATS + 1}"
        entry: dict[str, Any] = {
            "key": get_key(row),
            "shapes": shapes,
            "dwconv_ms": time_command([*ours, "-o", f"{stem}.dwk"]),
            "iree_ms": time_command([*theirs, "-o", f"{stem}-once.vmfb"]),
        }
        if entry["iree_ms"] and time_command([*theirs, repeat, "-o", f"{stem}-many.vmfb"], 1):
            entry["module"] = stem.name
        entries.append(entry)
        print(*entry["key"], file=sys.stderr)
    (args.folder / "modules.json").write_text(json.dumps(entries))

    speeds = [ratio(entry["iree_ms"], entry["dwconv_ms"]) for entry in entries]
    lines = (
        [" ".join(entry["key"]), *map(spell, (entry["dwconv_ms"], entry["iree_ms"], speed))]
        for entry, speed in zip(entries, speeds, strict=True)
    )
    print(markdown(["compiling, in ms", "dwconv", "IREE", "speed over IREE"], lines))
    print(f"Geometric mean: {geometric_mean(speeds)}")


def time_entry(config: Any, folder: Path, entry: dict[str, Any]) -> float:
    """The microseconds that one run of the layer's dispatches adds to a call."""
    import numpy
    from iree import runtime

    dtype = {"f16": numpy.float16, "f32": numpy.float32}[entry["key"][KEY.index("dtype")]]
    pool = numpy.random.default_rng(1).uniform(-1, 1, 65537).astype(dtype)
    inputs = [
        runtime.asdevicearray(config.device, numpy.resize(pool, shape)) for shape in entry["shapes"]
    ]
    medians = {}
    # The long calls come first, and bring the GPU's clock up.
    for kind, seconds in (("many", 0.4), ("once", 0.02)):
        data = (folder / f"{entry['module']}-{kind}.vmfb").read_bytes()
        module = runtime.load_vm_module(
            runtime.VmModule.copy_buffer(config.vm_instance, data), config
        )
        times: list[float] = []
        while len(times) < 3 or sum(times) < seconds:
            start = time.perf_counter()
            module.main(*inputs)
            times.append(time.perf_counter() - start)
        medians[kind] = statistics.median(times[len(times) // 2 :])
    return (medians["many"] - medians["once"]) * 1e6 / REPEATS


def run_layers(args: argparse.Namespace) -> None:
    from iree import runtime

    ours = {get_key(row): number(row, "us") for row in read_rows(args.times, [*KEY, "us"])}
    entries = json.loads((args.folder / "modules.json").read_text())
    config = runtime.Config("vulkan")
    for entry in (entry for entry in entries if "module" in entry):
        try:
            entry["us"] = time_entry(config, args.folder, entry)
            print(*entry["key"], f"{entry['us']:.1f} us", file=sys.stderr, flush=True)
        except (RuntimeError, ValueError) as error:
            print(*entry["key"], f"failed in IREE: {error}", file=sys.stderr)

    lines, speeds = [], []
    for layer, twins in group_by(entries, lambda entry: " ".join(entry["key"][:3])).items():
        dwconv = least(ours.get(tuple(entry["key"])) for entry in twins)
        iree = least(max(entry.get("us", 0), 0) for entry in twins)
        speeds.append(ratio(iree, dwconv))
        lines.append([layer, spell(dwconv), spell(iree), spell(speeds[-1], ".2f")])
    print(markdown(["the faster layout, in µs", "dwconv", "IREE", "speed over IREE"], lines))
    print(f"Geometric mean: {geometric_mean(speeds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    steps = parser.add_subparsers(dest="step", required=True)
    add = steps.add_parser(
        "compile", help="other flags choose layers, as in --batch=1"
    ).add_argument
    add("folder", type=Path)
    add("--layers", type=Path, default=HERE / "layers.csv")
    add("--bin", type=Path, default=BIN)
    add("--profile", default="nvidia")
    add("--iree-compile", default="iree-compile")
    add("--iree-target", default="ampere")
    add = steps.add_parser("run").add_argument
    add("folder", type=Path)
    add("times", type=Path, help="dwconv-bench's CSV for the same layers on the same GPU")
    args, flags = parser.parse_known_args()
    if args.step == "compile":
        compile_layers(args, flags)
    elif flags:
        parser.error(f"unrecognized arguments: {' '.join(flags)}")
    else:
        run_layers(args)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ImportError) as error:
        sys.exit(f"error: {error}")
