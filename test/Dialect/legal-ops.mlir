// RUN: dwconv-opt %s --split-input-file --verify-diagnostics

func.func @read(%buffer: memref<?xf16>, %i: i32) {
  // expected-error @below {{expected a value of type 'f32', got 'f16'}}
  %x = dwconv.read %buffer[%i] as f16 : memref<?xf16> -> f16
  return
}

// -----

func.func @write(%buffer: memref<?xf16>, %i: i32) {
  // expected-error @below {{expected a value of type 'vector<2xi32>', got 'i32'}}
  dwconv.write %buffer[%i] as vector<2xi32>, %i : memref<?xf16>, i32
  return
}

// -----

func.func @unpack(%buffer: memref<?xf16>, %i: i32) {
  // expected-error @below {{expected 2 words, got 1}}
  %x = dwconv.unpack_halves %i : vector<4xf32>
  return
}
