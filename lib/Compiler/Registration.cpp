// Makes dwconv known to a context or a tool.

#include "dwconv/Compiler/Registration.h"
#include "dwconv/Compiler/Pipeline.h"
#include "dwconv/Conversion/Import/Passes.h"
#include "dwconv/Conversion/ToHost/Passes.h"
#include "dwconv/Conversion/ToLinalg/Passes.h"
#include "dwconv/Conversion/ToSPIRV/Passes.h"
#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Scheduling/Passes.h"
#include "dwconv/Transforms/Tiling/Passes.h"
#include "dwconv/Tuning/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

void mlir::dwconv::registerDialects(DialectRegistry &registry) {
  registry.insert<DWConvDialect, affine::AffineDialect, arith::ArithDialect,
                  bufferization::BufferizationDialect, cf::ControlFlowDialect,
                  func::FuncDialect, gpu::GPUDialect, index::IndexDialect,
                  linalg::LinalgDialect, math::MathDialect,
                  memref::MemRefDialect, ml_program::MLProgramDialect,
                  scf::SCFDialect, spirv::SPIRVDialect, tensor::TensorDialect,
                  tosa::TosaDialect, ub::UBDialect, vector::VectorDialect>();
  registerInterfaces(registry);
}

void mlir::dwconv::registerPasses() {
  registerImportPasses();
  registerPackingPasses();
  registerTuningPasses();
  registerSchedulingPasses();
  registerTilingPasses();
  registerLegalizePasses();
  registerToSPIRVPasses();
  registerToHostPasses();
  registerToLinalgPasses();
  registerPipelines();
}
