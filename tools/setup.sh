#!/usr/bin/env bash
# Installs whatever third_party/ lists that is missing, and configures build/.
#
#   tools/setup.sh           what building and running take
#   tools/setup.sh --tests   also the tests' and linters' own tools, under .deps/
set -euo pipefail
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null; }

# Prints the packages that the given lists name, one a line.
list() { sed -e 's/#.*//' -e '/^[[:space:]]*$/d' "$@" | sort -u; }

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

install_debian_packages() {
  local missing=() package sudo=()
  for package in $(list "$@"); do
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt: ${missing[*]}"
  if [ "$(id -u)" != 0 ]; then
    has sudo || { echo "error: expected root or sudo to install them, got neither" >&2; exit 1; }
    sudo=(sudo)
  fi
  # One unreachable repository need not matter; the install says if it does.
  "${sudo[@]}" apt-get update -qq || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

explain_packages() {
  cat <<EOF
This is not Debian 12, so no system package is installed for you. dwconv needs
LLVM and MLIR 22 (set MLIR_DIR if CMake does not find them), CMake 3.25, Ninja
and your system's counterparts of these Debian packages:

$(list "$@" | xargs | fold -s -w 78)

EOF
}

# refresh FOLDER INSTALLER LIST... runs INSTALLER unless FOLDER holds the lists.
refresh() {
  local folder=$1 installer=$2 packages names
  shift 2
  packages=$(list "$@")
  [ "$packages" != "$(cat "$folder/installed.txt" 2>/dev/null)" ] || return 0
  echo "Installing in $folder: ${packages//$'\n'/ }"
  mapfile -t names <<<"$packages"
  "$installer" "$folder" "${names[@]}"
  echo "$packages" >"$folder/installed.txt"
}

install_venv() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

install_mac_wheels() {
  .deps/venv/bin/pip install --quiet --disable-pip-version-check --upgrade --target "$1" \
    --platform macosx_14_0_arm64 --only-binary=:all: --no-deps "${@:2}"
}

install_conda() {
  local verb=create
  [ ! -d "$1/conda-meta" ] || verb=install
  micromamba "$verb" --quiet --yes --prefix "$PWD/$1" --channel conda-forge "${@:2}"
}

install_test_tools() {
  refresh .deps/venv install_venv third_party/*.pip.txt
  refresh .deps/metal install_mac_wheels third_party/metal-cpp.txt
  if has micromamba; then
    refresh .deps/conda install_conda third_party/*.conda.txt
    tools/networks/setup.sh
  else
    echo "Without micromamba, the tests that need conda-forge's tools report unsupported."
  fi
}

configure() {
  local flags=(--preset default)
  if ! { has clang++-22 && has ccache && has "$(clang++-22 -print-prog-name=ld.lld)"; }; then
    echo "Without clang 22, lld and ccache, building with the system's own compiler."
    flags=(-S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
  fi
  [ -z "${MLIR_DIR:-}" ] || flags+=("-DMLIR_DIR=$MLIR_DIR")
  cmake "${flags[@]}" --log-level=WARNING >/dev/null
}

case "$*" in
  "") lists=(third_party/{build,runtime}.apt.txt) ;;
  --tests) lists=(third_party/*.apt.txt) ;;
  *) echo "error: expected --tests or nothing, got '$*'" >&2; exit 1 ;;
esac
if is_debian_12; then
  install_debian_packages "${lists[@]}"
else
  explain_packages "${lists[@]}"
fi
[ $# = 0 ] || install_test_tools
configure
