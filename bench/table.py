"""Reads the benchmark's CSV files, and writes Markdown tables."""

import csv
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

Row = dict[str, str]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def read_rows(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows of a file that must have `columns`. Exits with a message if it does not."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            missing = [name for name in columns if name not in (reader.fieldnames or [])]
            rows = [row for row in reader if any(row.values())]
    except (OSError, UnicodeError, csv.Error) as error:
        sys.exit(f"error: cannot read {path}: {error}")
    if missing:
        sys.exit(f"error: {path}: expected a header with the column '{missing[0]}', got none")
    return rows


def number(row: Row, column: str) -> float | None:
    """A cell's value, or None if it is empty or absent."""
    cell = row.get(column)
    try:
        return float(cell) if cell else None
    except ValueError:
        sys.exit(f"error: expected a number in the column '{column}', got '{cell}'")


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )
