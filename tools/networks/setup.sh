#!/usr/bin/env bash
# Installs PyTorch and torch-mlir in .deps/networks, unless they are up to date.
# PyTorch comes from conda-forge: PyPI's build brings gigabytes of CUDA with it.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
lists=$root/third_party/networks
prefix=$root/.deps/networks

if cat "$lists"/*.txt | cmp -s - "$prefix/installed.txt"; then
  exit 0
fi
echo "Installing PyTorch and torch-mlir in $prefix (a download of about 250 MB)"
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --file "$lists/conda.txt"
"$prefix/bin/python" -m pip install --quiet --root-user-action=ignore --requirement "$lists/pip.txt"
cat "$lists"/*.txt >"$prefix/installed.txt"
