// The passes from linalg, TOSA or dwconv ops to kernels and dispatches. They
// run on a module, and leave every op that is not a convolution's alone.

#ifndef DWCONV_COMPILER_PIPELINE_H
#define DWCONV_COMPILER_PIPELINE_H

#include "dwconv/Compiler/Compile.h"

namespace mlir::dwconv {

/// Adds the passes that set the target, import convolutions and lay them out.
/// Reads the options' `profile`, `language` and `packing`.
void buildLayoutPipeline(OpPassManager &modulePm,
                         const CompileOptions &options);

/// Adds the passes that schedule and tile, and prepare the kernels for
/// `emitKernel`. Reads the options' `tuningDatabase` and `explainSchedules`.
void buildLoweringPipeline(OpPassManager &modulePm,
                           const CompileOptions &options);

/// The spellings of `Language`, for an option.
llvm::cl::ValuesClass getLanguageChoices();

/// Registers both pipelines together as `dwconv-pipeline`, and the second as
/// `dwconv-lowering-pipeline`.
void registerPipelines();

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_PIPELINE_H
