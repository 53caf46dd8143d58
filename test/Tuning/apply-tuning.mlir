// RUN: dwconv-opt %s --dwconv-apply-tuning='database=%S/Inputs/database.json remarks=true' \
// RUN:   --verify-diagnostics --mlir-print-local-scope | FileCheck %s
// RUN: not dwconv-opt %s --dwconv-apply-tuning=database=%t.missing 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSING

// MISSING: error: '{{.*}}.missing': {{[Nn]}}o such file

// CHECK-LABEL: @tuned
// CHECK: threads = 96
func.func @tuned(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  // expected-remark @below {{the tuning database holds it}}
  %y = dwconv.conv input(%x : tensor<1x4xf32> as wc) filter(%x : tensor<1x4xf32> as wc)
      outs(%x : tensor<1x4xf32>) -> tensor<1x4xf32> as wc
  return %y : tensor<1x4xf32>
}

// CHECK-LABEL: @users_choice
// CHECK: threads = 32
func.func @users_choice(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %y = dwconv.conv input(%x : tensor<1x4xf32> as wc) filter(%x : tensor<1x4xf32> as wc)
      outs(%x : tensor<1x4xf32>) schedule <strategy = direct, threads = 32> -> tensor<1x4xf32> as wc
  return %y : tensor<1x4xf32>
}

// CHECK-LABEL: @illegal
// CHECK-NOT: schedule
func.func @illegal(%x: tensor<1x5xf32>) -> tensor<1x5xf32> {
  // expected-warning @below {{passing over the tuning database's schedule: expected}}
  %y = dwconv.conv input(%x : tensor<1x5xf32> as wc) filter(%x : tensor<1x5xf32> as wc)
      outs(%x : tensor<1x5xf32>) -> tensor<1x5xf32> as wc
  return %y : tensor<1x5xf32>
}

// CHECK-LABEL: @damaged
// CHECK-NOT: schedule
func.func @damaged(%x: tensor<1x6xf32>) -> tensor<1x6xf32> {
  // expected-warning @below {{expected a schedule, got 'fast'}}
  %y = dwconv.conv input(%x : tensor<1x6xf32> as wc) filter(%x : tensor<1x6xf32> as wc)
      outs(%x : tensor<1x6xf32>) -> tensor<1x6xf32> as wc
  return %y : tensor<1x6xf32>
}

// CHECK-LABEL: @other_target
// CHECK-NOT: schedule
func.func @other_target(%x: tensor<1x7xf32>) -> tensor<1x7xf32> {
  // expected-remark @below {{the tuning database has no entry}}
  %y = dwconv.conv input(%x : tensor<1x7xf32> as wc) filter(%x : tensor<1x7xf32> as wc)
      outs(%x : tensor<1x7xf32>) -> tensor<1x7xf32> as wc
  return %y : tensor<1x7xf32>
}
