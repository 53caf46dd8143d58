#!/usr/bin/env python3
"""Times dwconv and PyTorch on the same layers, and writes a CSV, tables and a chart.

Flags that are not listed here go to dwconv-bench, as in --seconds=2.
"""

import argparse
import csv
import importlib
import importlib.util
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import report
from table import Row, group_by, read_rows

HERE = Path(__file__).resolve().parent
BIN = HERE.parent / "build/bin"
LIMITS = HERE / "limits.csv"
KEY = ("name", "batch", "dtype", "layout")
COLUMNS = (
    *KEY,
    *("family", "size", "us", "untuned_us", "cudnn_nchw_us", "cudnn_nhwc_us", "layer_us"),
    *("bytes", "multiply_adds", "schedule", "device", "pytorch"),
)


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("layers", nargs="?", type=Path, default=HERE / "layers.csv")
    add("--out", type=Path, default=Path("build/bench/results"), help="gains .csv, .md and .svg")
    add("--dtype", default="f16,f32")
    add("--layout", default="nchw,nhwc")
    add("--batch", default="large,1")
    add("--device", default="default")
    add("--no-tune", action="store_true", help="time the compiler's own schedules")
    add("--only", choices=["dwconv", "pytorch"], help="time one side alone")
    add("--whole", action="store_true", help="also time PyTorch with bias and activation")
    add("--compile", action="store_true", help="as --whole, and try torch.compile too")
    add("--limits", type=Path, default=LIMITS, help="the layers that measure the limit")
    add("--multiply-adds", type=float, default=33.4, help="the f32 rate, in T/s (H100, H200)")
    add("--bench", type=Path, default=BIN / "dwconv-bench")
    add("--redraw", type=Path, metavar="CSV", help="time nothing: report an earlier run")
    return parser.parse_known_args()


def get_key(row: Row) -> tuple[str, ...]:
    return tuple(row[column] for column in KEY)


def list_layers(command: list[str]) -> list[Row]:
    """The layers that a dwconv-bench command names, with every column filled in."""
    listed = subprocess.run([*command, "--list"], stdout=subprocess.PIPE, text=True)
    if listed.returncode != 0:
        sys.exit(1)
    rows = list(csv.DictReader(io.StringIO(listed.stdout)))
    for key, twins in group_by(rows, get_key).items():
        if len(twins) > 1:
            sys.exit(f"error: expected each layer's name once, got '{key[0]}' again")
    for row in rows:
        is_large = row["batch"] == row["large_batch"] != "1"
        row["size"] = "large batch" if is_large else f"batch {row['batch']}"
    return rows


def time_dwconv(command: list[str], rows: list[Row]) -> bool:
    """Adds dwconv's times to `rows`. Returns whether all were right."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "times.csv")
        status = subprocess.run([*command, f"--csv={path}"]).returncode
        times = {get_key(row): row for row in read_rows(path, KEY)} if path.exists() else {}
    for row in rows:
        row.update(times.get(get_key(row), {}))
    return status == 0


def time_pytorch(rows: list[Row], args: argparse.Namespace) -> bool:
    """Adds PyTorch's times to the rows of layers that it has. Returns whether all ran."""
    import pytorch_timing

    timer = pytorch_timing.Timer()
    print(timer.name, flush=True)
    kinds = ["eager"] * (args.whole or args.compile) + ["compiled"] * args.compile
    all_ran = True
    for (name, batch, dtype), twins in group_by(rows, lambda row: get_key(row)[:3]).items():
        layer = pytorch_timing.Layer(twins[0])
        if not layer.is_supported():
            continue
        times: dict[str, float] = {}
        try:
            if twins[0]["family"] == "limit":
                times["cudnn_nchw_us"] = timer.time_copy(layer)
            else:
                for layout in report.PYTORCH_LAYOUTS:
                    times[f"cudnn_{layout}_us"] = timer.time_layer(layer, layout, "convolution")
                    for kind in kinds:
                        time = timer.time_layer(layer, layout, kind)
                        times["layer_us"] = min(time, times.get("layer_us", time))
        except RuntimeError as error:
            print(f"error: PyTorch on {name}: {error}", file=sys.stderr)
            all_ran = False
        cells = {column: f"{time:.3f}" for column, time in times.items()}
        print(f"{name} batch {batch} {dtype}:", *map("=".join, cells.items()), flush=True)
        for row in twins:
            row.update(cells, pytorch=timer.name)
    return all_ran


def output(args: argparse.Namespace, suffix: str) -> Path:
    args.out.parent.mkdir(parents=True, exist_ok=True)
    return args.out.with_name(args.out.name + suffix)


def write_rows(rows: Iterable[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def measure(args: argparse.Namespace, flags: list[str]) -> tuple[list[Row], bool]:
    if args.only != "dwconv" and not importlib.util.find_spec("torch"):
        sys.exit("error: expected PyTorch, got none; install it, or pass --only=dwconv")
    bench = [str(args.bench), f"--device={args.device}"]
    choices = [f"--{name}={getattr(args, name)}" for name in ("dtype", "layout", "batch")]
    commands = [
        [*bench, str(args.limits), "--tune", "--candidates=12"],
        [*bench, str(args.layers), *choices, *([] if args.no_tune else ["--tune"]), *flags],
    ]
    parts = [list_layers(command) for command in commands]
    rows = [row for part in parts for row in part]
    passed: list[bool] = []
    with ThreadPoolExecutor() as pool:
        if args.only != "dwconv":
            # Importing takes seconds, and leaves the GPU alone.
            pool.submit(importlib.import_module, "torch")
        if args.only != "pytorch":
            passed += map(time_dwconv, commands, parts)
            write_rows(rows, output(args, ".csv"))
    if args.only != "dwconv":
        passed.append(time_pytorch(rows, args))
        write_rows(rows, output(args, ".csv"))
    return rows, all(passed)


def main() -> int:
    args, flags = parse_arguments()
    rows, passed = (read_rows(args.redraw, COLUMNS), True) if args.redraw else measure(args, flags)
    limits = report.Limits.from_rows(rows, args.multiply_adds)
    text = report.write_markdown(rows, limits)
    output(args, ".md").write_text(text, encoding="utf-8")
    print(text)
    if importlib.util.find_spec("matplotlib"):
        report.draw_chart(rows, limits, output(args, ".svg"))
    else:
        print("note: the chart needs matplotlib", file=sys.stderr)
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"error: {error}")
