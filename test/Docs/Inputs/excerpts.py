"""Checks that the manual's code blocks are excerpts of files or of tools' output.

Usage: excerpts.py SOURCE_DIR

A block is checked if `<!-- from: PATH -->` or `<!-- output: COMMAND -->` precedes
it. Its lines must appear there in order. Spaces do not count, and `...` stands
for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"<!-- (from|output): (.*?) -->\n```\w*\n(.*?)```", re.DOTALL)


def read(source, kind, argument):
    if kind == "from":
        return (source / argument).read_text()
    return subprocess.check_output(argument, shell=True, cwd=source, text=True)


def find_missing(excerpt, text):
    """Returns the first piece of `excerpt` that `text` lacks, or None."""
    text, position = "".join(text.split()), 0
    for piece in re.split(r"\.\.\.|\n", excerpt):
        squeezed = "".join(piece.split())
        position = text.find(squeezed, position)
        if position < 0:
            return piece
        position += len(squeezed)
    return None


source = Path(sys.argv[1])
blocks = [
    (page, *block)
    for page in sorted((source / "docs").glob("*.md"))
    for block in BLOCK.findall(page.read_text())
]
faults = [
    f"{page.name}: expected `{missing.strip()}` in: {argument}"
    for page, kind, argument, excerpt in blocks
    if (missing := find_missing(excerpt, read(source, kind, argument)))
]
sys.exit("\n".join(faults) if faults else 0 if blocks else "expected excerpts, got none")
