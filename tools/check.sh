#!/usr/bin/env bash
# Sets up, builds everything and runs every test.
#
#   tools/check.sh [--lint] [CTEST FLAG]...
#
# --lint runs tools/lint.sh too. `-R lit-Dialect` picks tests by name.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh --tests
cmake --build build

# The tests run whatever the linters say, so that one run shows every fault.
status=0
if [ "${1:-}" = --lint ]; then
  shift
  tools/lint.sh || status=1
fi
ctest --test-dir build --parallel "$(getconf _NPROCESSORS_ONLN)" --output-on-failure \
  --no-tests=error "$@"
[ $status = 0 ] || echo "error: the tests passed, but the linters above did not" >&2
exit $status
