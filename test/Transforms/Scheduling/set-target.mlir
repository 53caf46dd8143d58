// RUN: dwconv-opt %s --dwconv-set-target | FileCheck %s --check-prefix=KEPT
// RUN: dwconv-opt %s --dwconv-set-target=language=wgsl | FileCheck %s --check-prefix=LANGUAGE
// RUN: dwconv-opt %s --dwconv-set-target=profile=apple | FileCheck %s --check-prefix=PROFILE
// RUN: not dwconv-opt %s --dwconv-set-target=profile=pear 2>&1 | FileCheck %s --check-prefix=NO-PROFILE
// RUN: not dwconv-opt %s --dwconv-set-target=language=hlsl 2>&1 | FileCheck %s --check-prefix=NO-LANGUAGE

// KEPT: #dwconv.target<language = msl, max_threads = 64>
// LANGUAGE: #dwconv.target<language = wgsl, max_threads = 64>
// PROFILE: #dwconv.target<language = msl, name = "apple", family = apple
// NO-PROFILE: expected one of the profiles nvidia, amd, apple, adreno, mali, portable, got 'pear'
// NO-LANGUAGE: expected one of the languages spirv, msl, wgsl, opencl, glsl, got 'hlsl'
module attributes {dwconv.target = #dwconv.target<language = msl, max_threads = 64>} {}
