#!/bin/sh
# Builds the runtime without the compiler, in one of the ways that it promises to
# build, and checks the result: standalone.sh MODE BUILD_DIR [CMAKE_OPTION]...
#
#   size      the Vulkan-only runtime links without LLVM and is under 300 KB
#   aarch64   it cross-builds, and links with nothing undefined
#   address   its tests and a short fuzz run pass under ASan and UBSan
#   thread    its threaded tests pass under TSan
set -eu

mode=$1 build=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)

configure() {
  cmake -S "$here/../.." -B "$build" -G Ninja --log-level=WARNING -DDWCONV_BUILD_COMPILER=OFF "$@"
}

# Links everything that the C API exports into one stripped shared library.
link_shared() {
  "$1" -shared -s -Wl,--no-undefined -Wl,--gc-sections -o "$build/runtime.so" \
    -Wl,--whole-archive "$build/lib/libDWConvRuntime.a" -Wl,--no-whole-archive \
    "$build/lib/libDWConvArtifact.a"
}

case $mode in
size)
  configure "$@" -DCMAKE_BUILD_TYPE=Release -DDWCONV_BUILD_TESTS=OFF -DDWCONV_RUNTIME_GLSL=OFF \
    -DDWCONV_RUNTIME_OPENCL=OFF -DDWCONV_RUNTIME_WEBGPU=OFF
  cmake --build "$build"
  link_shared c++
  bytes=$(wc -c <"$build/runtime.so")
  echo "the Vulkan-only runtime is $bytes bytes"
  [ "$bytes" -lt 300000 ]
  ;;
aarch64)
  configure "$@" -DDWCONV_BUILD_TESTS=OFF -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
  cmake --build "$build"
  link_shared aarch64-linux-gnu-g++
  aarch64-linux-gnu-nm -D "$build/runtime.so" | grep -q ' T dwconv_vulkan_call_record'
  ;;
address)
  configure "$@" -DDWCONV_FUZZ_ARTIFACTS=ON \
    -DCMAKE_CXX_FLAGS='-gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
  cmake --build "$build" --target ArtifactTests RuntimeTests ArtifactFuzzer
  "$build/test/bin/ArtifactTests" --gtest_brief=1
  LSAN_OPTIONS="suppressions='$here/Inputs/drivers.lsan'" "$build/test/bin/RuntimeTests" --gtest_brief=1
  mkdir -p "$build/corpus"
  cp "$here"/Inputs/*.dwk "$here"/Inputs/Seeds/* "$build/corpus"
  "$build/bin/ArtifactFuzzer" -runs=50000 -seed=1 -verbosity=0 -artifact_prefix="$build/" "$build/corpus"
  ;;
thread)
  configure "$@" -DCMAKE_CXX_FLAGS='-gline-tables-only -fsanitize=thread'
  cmake --build "$build" --target RuntimeTests
  # The drivers are not instrumented, so their own synchronization is invisible.
  TSAN_OPTIONS=ignore_noninstrumented_modules=1 "$build/test/bin/RuntimeTests" --gtest_filter='*Threads*'
  ;;
*)
  echo "expected size, aarch64, address or thread, got '$mode'" >&2
  exit 1
  ;;
esac
