#!/usr/bin/env bash
# Runs the formatters and linters on every file, or on what differs from a commit.
#
#   tools/lint.sh [COMMIT]
#
# clang-tidy reads the generated and precompiled headers of a finished build.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

base=${1:-}
status=0

# Prints the files that match any of the patterns.
files() {
  if [ -n "$base" ]; then
    git diff --name-only --diff-filter=d "$base" -- "$@"
  else
    git ls-files -- "$@"
  fi
}

# Keeps the files that the build compiles: the rest have no flags to be read with.
compiled() {
  local file
  while read -r file; do
    ! grep -qF "\"file\": \"$(pwd -P)/$file\"" build/compile_commands.json || echo "$file"
  done
}

# Prints each folder's files on one line.
by_folder() {
  awk '{ folder = $0; sub("/[^/]*$", "", folder); lines[folder] = lines[folder] " " $0 }
       END { for (folder in lines) print lines[folder] }' | sort
}

# clang-tidy spends six seconds on MLIR's headers, however short the file. So it
# reads the files as one, and one by one only to confirm a fault or a name clash.
# shellcheck disable=SC2317
tidy() {
  local others=() file
  for file in "${@:2}"; do
    others+=(--extra-arg=-include "--extra-arg=$PWD/$file")
  done
  clang-tidy-22 -p build --quiet "${others[@]}" "$1" >/dev/null 2>&1 ||
    { echo "Linting: clang-tidy on each file of ${1%/*}"; clang-tidy-22 -p build --quiet "$@"; }
}
export -f tidy

step() {
  echo "Linting: $1"
  "${@:2}" || status=1
}

git rev-parse --verify --quiet "${base:-HEAD}" >/dev/null ||
  { echo "error: expected a commit of this checkout, got '${base:-HEAD}'" >&2; exit 1; }
[ -f build/compile_commands.json ] ||
  { echo "error: expected a build, got none; run tools/check.sh" >&2; exit 1; }

step clang-format xargs -r clang-format-22 --dry-run -Werror \
  < <(files '*.c' '*.cpp' '*.h' ':!docs/examples/generated')
step shellcheck xargs -r shellcheck < <(files '*.sh' '*.sh.in' .ci/run)
step ruff .deps/venv/bin/ruff check --quiet
step "ruff format" .deps/venv/bin/ruff format --quiet --diff
step mypy .deps/venv/bin/mypy --no-error-summary
step clang-tidy xargs -r -L 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -c 'tidy "$@"' tidy \
  < <(files '*.cpp' | compiled | by_folder)
exit $status
