// RUN: dwconv-opt %s --split-input-file --dwconv-pack-constants --verify-diagnostics | FileCheck %s

// Element (n, c, w) is 100n + 10c + w + 1.
// CHECK-LABEL: @orders
// CHECK{LITERAL}: dense<[[[[1, 11, 21, 31], [2, 12, 22, 32]], [[41, 0, 0, 0], [42, 0, 0, 0]]], [[[101, 111, 121, 131], [102, 112, 122, 132]], [[141, 0, 0, 0], [142, 0, 0, 0]]]]>
// CHECK{LITERAL}: dense<[[[[1, 11, 21, 31], [2, 12, 22, 32]], [[101, 111, 121, 131], [102, 112, 122, 132]]], [[[41, 0, 0, 0], [42, 0, 0, 0]], [[141, 0, 0, 0], [142, 0, 0, 0]]]]>
// CHECK{LITERAL}: arith.constant dense<[[[1, 11, 21, 31, 41], [2, 12, 22, 32, 42]], [[101, 111, 121, 131, 141], [102, 112, 122, 132, 142]]]>
// CHECK-NOT: dwconv.unpack
func.func @orders() -> (!dwconv.packed<2x5x2xi16, ncw4>, !dwconv.packed<2x5x2xi16, cnw4>, tensor<2x2x5xi16>) {
  %x = arith.constant dense<[[[1, 2], [11, 12], [21, 22], [31, 32], [41, 42]],
                             [[101, 102], [111, 112], [121, 122], [131, 132], [141, 142]]]> : tensor<2x5x2xi16>
  %a = dwconv.pack %x : tensor<2x5x2xi16> as ncw -> !dwconv.packed<2x5x2xi16, ncw4>
  %b = dwconv.pack %x : tensor<2x5x2xi16> as ncw -> !dwconv.packed<2x5x2xi16, cnw4>
  %c = dwconv.unpack %b : !dwconv.packed<2x5x2xi16, cnw4> -> tensor<2x2x5xi16> as nwc
  return %a, %b, %c : !dwconv.packed<2x5x2xi16, ncw4>, !dwconv.packed<2x5x2xi16, cnw4>, tensor<2x2x5xi16>
}

// CHECK-LABEL: @splat
// CHECK{LITERAL}: dwconv.constant dense<[[7, 7, 7, 0]]>
func.func @splat() -> !dwconv.packed<3xi8, c4> {
  %x = arith.constant dense<7> : tensor<3xi8>
  %p = dwconv.pack %x : tensor<3xi8> as c -> !dwconv.packed<3xi8, c4>
  return %p : !dwconv.packed<3xi8, c4>
}

// CHECK-LABEL: @left_to_the_device
// CHECK: dwconv.pack
// CHECK: dwconv.pack
func.func @left_to_the_device() -> (!dwconv.packed<100000000xi8, c4>, !dwconv.packed<3xi8, c4>) {
  %large = arith.constant dense<7> : tensor<100000000xi8>
  %p = dwconv.pack %large : tensor<100000000xi8> as c -> !dwconv.packed<100000000xi8, c4>
  %elided = arith.constant dense_resource<__elided__> : tensor<3xi8>
  %q = dwconv.pack %elided : tensor<3xi8> as c -> !dwconv.packed<3xi8, c4>
  return %p, %q : !dwconv.packed<100000000xi8, c4>, !dwconv.packed<3xi8, c4>
}

// -----

// CHECK-LABEL: @reshaped_resource
// CHECK{LITERAL}: dwconv.constant dense<[[[1, 3, 0, 0], [2, 4, 0, 0]]]>
func.func @reshaped_resource() -> !dwconv.packed<2x2xi8, cw4> {
  %x = arith.constant dense_resource<weights> : tensor<2x1x2xi8>
  %flat = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x1x2xi8> into tensor<2x2xi8>
  %p = dwconv.pack %flat : tensor<2x2xi8> as cw -> !dwconv.packed<2x2xi8, cw4>
  return %p : !dwconv.packed<2x2xi8, cw4>
}
{-# dialect_resources: {builtin: {weights: "0x0400000001020304"}} #-}

// -----

func.func @short_resource() -> !dwconv.packed<3xf32, c4> {
  %x = arith.constant dense_resource<short> : tensor<3xf32>
  // expected-error @below {{expected 12 bytes in the resource 'short', got 4}}
  %p = dwconv.pack %x : tensor<3xf32> as c -> !dwconv.packed<3xf32, c4>
  return %p : !dwconv.packed<3xf32, c4>
}
{-# dialect_resources: {builtin: {short: "0x0400000001020304"}} #-}
