// PoCL 3.1 gives wrong values for this kernel, unless the branch that holds its
// barrier ends in another.
// REQUIRES: opencl
// RUN: dwconv-run %s --device=opencl --packing=none --input=17x7x9xi8=random --check

func.func @unpack(%x: !dwconv.packed<?x?x?xi8, whc4>) -> tensor<?x?x?xi8> {
  %y = dwconv.unpack %x
      schedule <strategy = staged, threads = 64, tile = <c = 16, w = 3>, spacing = <w = 3>,
                block = <n = 2, h = 4, w = 6>>
      : !dwconv.packed<?x?x?xi8, whc4> -> tensor<?x?x?xi8> as hwc
  return %y : tensor<?x?x?xi8>
}
