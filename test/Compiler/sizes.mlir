// RUN: dwconv-compile %s --emit-dir=%t
// RUN: %{python} %S/Inputs/manifest.py %t arg0_dim0=12 arg0_dim1=6 arg1=3 | FileCheck %s
// RUN: %{python} %S/Inputs/manifest.py %t arg0_dim0=12 arg0_dim1=5 arg1=3 | FileCheck %s --check-prefix=CAST
// RUN: %{python} %S/Inputs/manifest.py %t arg0_dim0=13 arg0_dim1=6 arg1=3 | FileCheck %s --check-prefix=RESHAPE
// RUN: %{python} %S/Inputs/manifest.py %t arg0_dim0=12 arg0_dim1=6 arg1=4 | FileCheck %s --check-prefix=ASSERT

// CHECK: result [3, 6, 4] ncw4 buffer 384
// CAST: refused: expected the extent 6 that 'tensor.cast' declares
// RESHAPE: refused: expected a reshape to keep the number of elements
// ASSERT: refused: too many rows??/
func.func @"a \22name\22 */"(%x: tensor<?x?xf32>, %count: i32) -> !dwconv.packed<?x6x?xf32, ncw4> {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %rows = arith.index_cast %count : i32 to index
  %few = arith.cmpi slt, %rows, %four : index
  cf.assert %few, "too many rows??/"
  %length = tensor.dim %x, %zero : tensor<?x?xf32>
  %width = arith.divui %length, %rows : index
  %known = tensor.cast %x : tensor<?x?xf32> to tensor<?x6xf32>
  %split = tensor.expand_shape %known [[0, 1], [2]] output_shape [%rows, %width, 6]
      : tensor<?x6xf32> into tensor<?x?x6xf32>
  %packed = dwconv.pack %split : tensor<?x?x6xf32> as nwc -> !dwconv.packed<?x6x?xf32, ncw4>
  return %packed : !dwconv.packed<?x6x?xf32, ncw4>
}

// The header takes any name and message, as C and as C++.
// RUN: echo '#include "launch.h"' > %t/twice.c && echo '#include "launch.h"' >> %t/twice.c
// RUN: %{cc} -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only %t/twice.c
// RUN: %{cxx} -x c++ -std=c++11 -pedantic -Wall -Wextra -Werror -fsyntax-only %t/twice.c
