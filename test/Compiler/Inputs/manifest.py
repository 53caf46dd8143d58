"""Evaluates a manifest's formulas, and prints each function's launch.

Usage: manifest.py FOLDER [SYMBOL=VALUE]...
"""

import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
manifest = json.loads((folder / "manifest.json").read_text())
names = {name: int(value) for name, value in (word.split("=") for word in sys.argv[2:])}
names["ceildiv"] = lambda a, b: -(-a // b)


def evaluate(formula):
    if isinstance(formula, list):
        return [evaluate(each) for each in formula]
    return eval(str(formula), dict(names))


def describe(memory):
    size = memory["bytes"] if memory["storage"] == "buffer" else memory["extent"]
    return f"{memory['storage']} {evaluate(size)}"


for kernel in manifest["kernels"]:
    assert (folder / kernel["file"]).stat().st_size > 0
for constant in manifest["constants"]:
    print("constant", describe(constant), (folder / constant["file"]).read_bytes()[:16].hex())
for function in manifest["functions"]:
    print("function", function["name"])
    for definition in function["definitions"]:
        names[definition["name"]] = evaluate(definition["formula"])
    refusals = [p["message"] for p in function["preconditions"] if not evaluate(p["condition"])]
    if refusals:
        print("refused:", refusals[0])
        continue
    for result in function["results"]:
        print("result", evaluate(result["shape"]), result.get("layout", "-"), describe(result))
    for slot in function["slots"]:
        print("slot", describe(slot))
    for dispatch in function["dispatches"]:
        variants = [v for v in dispatch["variants"] if evaluate(v["guard"])]
        bound = " ".join(f"{r['kind']}{r['index']}" for r in variants[0]["resources"])
        profiles = dict.fromkeys(v["profile"] for v in variants)
        print("once" if dispatch["once"] else "dispatch", bound, "for", *profiles)
