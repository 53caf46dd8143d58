#!/usr/bin/env bash
# Sets up, builds the four tools, and runs a MobileNetV2 layer from linalg on the
# best device, checking it against the reference. Flags go to dwconv-run.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh
cmake --build build --target dwconv-opt dwconv-compile dwconv-run dwconv-bench
set -x
build/bin/dwconv-run tools/quickstart.mlir --check "$@"
