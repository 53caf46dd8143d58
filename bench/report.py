"""Turns compare.py's rows into Markdown tables and a chart."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from table import Row, group_by, markdown, number

PYTORCH_LAYOUTS = ("nchw", "nhwc")


def least(times: Iterable[float | None]) -> float | None:
    return min(filter(None, times), default=None)


def ratio(slow: float | None, fast: float | None) -> float | None:
    return slow / fast if slow and fast else None


def spell(value: float | None, form: str = ".1f") -> str:
    return "" if value is None else format(value, form)


@dataclass
class Limits:
    """What no kernel on the device can beat. Rates are per microsecond."""

    copy_rate: float | None
    dispatch_us: float | None
    multiply_add_rate: float

    @staticmethod
    def from_rows(rows: list[Row], tera_multiply_adds: float) -> "Limits":
        named = {row["name"]: row for row in rows if row["family"] == "limit"}
        copy = named.get("copy", {})
        copy_us = least([number(copy, "us"), number(copy, "cudnn_nchw_us")])
        return Limits(
            ratio(number(copy, "bytes"), copy_us),
            number(named.get("dispatch", {}), "us"),
            tera_multiply_adds * 1e6,
        )


@dataclass
class Case:
    """One layer at one batch and type, with a row for each of dwconv's layouts."""

    rows: list[Row]
    limits: Limits

    def cell(self, column: str) -> str:
        return next((row[column] for row in self.rows if row.get(column)), "")

    def time(self, column: str = "us", layout: str | None = None) -> float | None:
        return least(number(row, column) for row in self.rows if layout in (None, row["layout"]))

    def cudnn(self) -> float | None:
        return least(self.time(f"cudnn_{layout}_us") for layout in PYTORCH_LAYOUTS)

    def copy(self) -> float | None:
        return ratio(self.time("bytes"), self.limits.copy_rate)

    def limit(self) -> float | None:
        arithmetic = ratio(self.time("multiply_adds"), self.limits.multiply_add_rate)
        copy = self.copy()
        return copy and max(copy, arithmetic or 0, self.limits.dispatch_us or 0)

    def speed(self, column: str = "us", layout: str | None = None) -> float | None:
        return ratio(self.cudnn(), self.time(column, layout))


def get_panels(rows: list[Row], limits: Limits) -> dict[str, list[Case]]:
    """The cases of each type and batch, under a title."""
    layers = (row for row in rows if row["family"] != "limit")
    groups = group_by(layers, lambda row: (row["name"], row["batch"], row["dtype"]))
    cases = (Case(group, limits) for group in groups.values())
    return group_by(cases, lambda case: f"{case.cell('dtype')}, {case.cell('size')}")


def get_layouts(cases: list[Case]) -> list[str]:
    return list(dict.fromkeys(row["layout"] for case in cases for row in case.rows))


def geometric_mean(values: list[float | None]) -> str:
    """A mean that leaves layers out says how many it has."""
    known = [value for value in values if value]
    if not known:
        return ""
    share = "" if len(known) == len(values) else f" ({len(known)} of {len(values)})"
    return f"{statistics.geometric_mean(known):.2f}{share}"


def summarize(cases: list[Case]) -> str:
    columns = group_by(cases, lambda case: case.cell("family") or "other")
    if "grouped" in columns:
        columns["all depthwise"] = [case for case in cases if case.cell("family") != "grouped"]
    columns["all"] = cases
    measures: dict[str, Callable[[Case], float | None]] = {
        "dwconv": Case.speed,
        "dwconv, untuned": partial(Case.speed, column="untuned_us"),
    }
    for layout in get_layouts(cases):
        measures[f"{layout} alone"] = partial(Case.speed, layout=layout)
        measures[f"{layout} alone, untuned"] = partial(
            Case.speed, column="untuned_us", layout=layout
        )
    measures["PyTorch's whole layer"] = partial(Case.speed, column="layer_us")
    measures["at the limit"] = lambda case: ratio(case.cudnn(), case.limit())
    lines = [
        [name, *(geometric_mean(list(map(measure, group))) for group in columns.values())]
        for name, measure in measures.items()
    ]
    header = ["speed over cuDNN, geometric mean", *columns]
    return markdown(header, (line for line in lines if any(line[1:])))


def list_layers(cases: list[Case]) -> str:
    layouts = get_layouts(cases)
    header = [
        "layer, in µs",
        *(f"dwconv {layout}" for layout in layouts),
        *(f"cuDNN {layout}" for layout in PYTORCH_LAYOUTS),
        *("limit", "speed over cuDNN", "of the copy rate"),
    ]
    lines = (
        [
            case.cell("name"),
            *(spell(case.time("us", layout)) for layout in layouts),
            *(spell(case.time(f"cudnn_{layout}_us")) for layout in PYTORCH_LAYOUTS),
            spell(case.limit()),
            spell(case.speed(), ".2f"),
            spell(ratio(case.copy(), case.time()), ".0%"),
        ]
        for case in cases
    )
    slower = [
        f"{case.cell('name')} ({layout}, {speed:.2f})"
        for case in cases
        for layout in PYTORCH_LAYOUTS
        if (speed := ratio(case.time(f"cudnn_{layout}_us"), case.time("us", layout))) and speed < 1
    ]
    note = f"\nSlower than cuDNN in the same layout: {', '.join(slower)}.\n" if slower else ""
    return markdown(header, lines) + note


def describe_run(rows: list[Row], limits: Limits) -> str:
    run = Case(rows, limits)
    sentences = [f"dwconv on {run.cell('device')}."] if run.cell("device") else []
    sentences += [f"{run.cell('pytorch')}."] if run.cell("pytorch") else []
    for row in (row for row in rows if row["family"] == "limit"):
        for side, column in (("dwconv", "us"), ("PyTorch", "cudnn_nchw_us")):
            time = number(row, column)
            if row["name"] == "dispatch" and time:
                sentences.append(f"The shortest dispatch takes {time:.2f} µs in {side}.")
            elif rate := ratio(number(row, "bytes"), time):
                sentences.append(f"A copy moves {rate / 1e3:,.0f} GB/s in {side}.")
    return " ".join(sentences) + "\n"


def write_markdown(rows: list[Row], limits: Limits) -> str:
    parts = [describe_run(rows, limits)]
    for title, cases in get_panels(rows, limits).items():
        parts += [f"### {title}\n", summarize(cases), list_layers(cases)]
    return "\n".join(parts)


def draw_chart(rows: list[Row], limits: Limits, path: Path) -> None:
    """A bar for each layer's speed over cuDNN, and a tick at the limit."""
    import matplotlib
    from matplotlib.figure import Figure

    panels = {
        title: timed
        for title, cases in get_panels(rows, limits).items()
        if (timed := [case for case in cases if case.speed()])
    }
    if not panels:
        return
    # Text stays text, which keeps the file small, and equal rows give equal bytes.
    matplotlib.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "dwconv", "font.size": 8, "text.parse_math": False}
    )
    names = list(dict.fromkeys(case.cell("name") for cases in panels.values() for case in cases))
    figure = Figure((2 + 2.6 * len(panels), 1.2 + 0.2 * len(names)), layout="constrained")
    plots = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    for plot, (title, cases) in zip(plots, panels.items(), strict=True):
        places = [names.index(case.cell("name")) for case in cases]
        speeds = [case.speed() or 1 for case in cases]
        bars = plot.barh(places, [speed - 1 for speed in speeds], 0.7, 1, color="#2b6cb0")
        ceilings = [ratio(case.cudnn(), case.limit()) or float("nan") for case in cases]
        (ticks,) = plot.plot(ceilings, places, "|", color="#c05621", ms=9, mew=2)
        line = plot.axvline(1, color="black", linewidth=1)
        plot.set_xscale("log", base=2)
        plot.xaxis.set_major_formatter("{x:g}x")
        plot.grid(axis="x", color="#e2e8f0")
        plot.set(title=title, xlabel="speed over cuDNN", axisbelow=True)
    plots[0].set_yticks(range(len(names)), names)
    plots[0].set_ylim(len(names) - 0.4, -0.6)
    labels = ["dwconv", "cuDNN", "limit (without matrix units)"]
    figure.legend([bars, line, ticks], labels, loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, metadata={"Date": None})
