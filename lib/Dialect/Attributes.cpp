// Verifies the schedule and target attributes, and registers all of them.

#include "dwconv/Dialect/Attributes.h"
#include "dwconv/Dialect/Layout.h"
#include "dwconv/Dialect/TargetSpec.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

#include "dwconv/Dialect/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dwconv/Dialect/Attributes.cpp.inc"

using ErrorFn = function_ref<InFlightDiagnostic()>;

void DWConvDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dwconv/Dialect/Attributes.cpp.inc"
      >();
}

/// Keeps the product of a box's six counts within 64 bits.
static constexpr int64_t kMaxCount = 1024;

static LogicalResult verifyCounts(ErrorFn emitError, StringRef what,
                                  ArrayRef<int64_t> counts, int64_t limit) {
  for (int64_t count : counts)
    if (count < 1 || count > limit)
      return emitError() << "expected " << what << " from 1 to " << limit
                         << ", got " << count;
  return success();
}

LogicalResult BoxAttr::verify(ErrorFn emitError, int64_t n, int64_t c,
                              int64_t i, int64_t d, int64_t h, int64_t w) {
  return verifyCounts(emitError, "a count", {n, c, i, d, h, w}, kMaxCount);
}

LogicalResult ScheduleAttr::verify(ErrorFn emitError, Strategy, int64_t threads,
                                   BoxAttr tile, BoxAttr spacing, BoxAttr block,
                                   BoxAttr unroll, Borders, bool) {
  // schedule R1: outputs have no `i` axis, and taps have no `n` or `c`.
  for (BoxAttr outputs : {tile, spacing, block})
    if (outputs.getI() != 1)
      return emitError()
             << "expected a box of outputs to have no 'i' axis, got "
             << outputs;
  if (unroll.getN() != 1 || unroll.getC() != 1)
    return emitError() << "expected 'unroll' to have no 'n' or 'c' axis, got "
                       << unroll;
  // schedule R2: only pixels are spaced out.
  if (spacing.getN() != 1 || spacing.getC() != 1)
    return emitError() << "expected 'spacing' to have spatial axes alone, got "
                       << spacing;
  return verifyCounts(emitError, "a thread count", threads, kMaxCount);
}

LogicalResult MatrixShapeAttr::verify(ErrorFn emitError, int64_t m, int64_t n,
                                      int64_t k) {
  for (int64_t extent : {m, n, k})
    if (!llvm::is_contained({8, 16, 32}, extent))
      return emitError() << "expected a matrix extent of 8, 16 or 32, got "
                         << extent;
  return success();
}

LogicalResult TargetAttr::verify(ErrorFn emitError, Language, StringRef, Family,
                                 Feature features, int64_t maxThreads,
                                 int64_t maxSharedBytes, int64_t maxGrid,
                                 int64_t maxTexture2D, int64_t maxTexture3D,
                                 int64_t maxBindingBytes, int64_t maxBuffers,
                                 int64_t maxPushBytes,
                                 int64_t maxLoopIterations,
                                 int64_t subgroupSize, MatrixShapeAttr matrix) {
  // target R1: limits are counts, and those that no kernel can do without are
  // positive.
  for (int64_t limit :
       {maxSharedBytes, maxTexture2D, maxTexture3D, maxPushBytes})
    if (limit < 0)
      return emitError() << "expected a limit of at least 0, got " << limit;
  for (int64_t limit : {maxThreads, maxGrid, maxBindingBytes, maxBuffers,
                        maxLoopIterations, subgroupSize})
    if (limit < 1)
      return emitError() << "expected a limit of at least 1, got " << limit;
  // target R2: the matrix feature comes with its shape.
  if (bitEnumContainsAll(features, Feature::Matrix) !=
      static_cast<bool>(matrix))
    return emitError() << "expected the 'matrix' feature and a matrix shape "
                          "together, got only one";
  return success();
}

TargetSpec TargetSpec::fromAttr(TargetAttr attr) {
  std::optional<MatrixShape> matrix;
  if (MatrixShapeAttr shape = attr.getMatrix())
    matrix = {shape.getM(), shape.getN(), shape.getK()};
  return {attr.getLanguage(),
          attr.getName().str(),
          attr.getFamily(),
          attr.getFeatures(),
          attr.getMaxThreads(),
          attr.getMaxSharedBytes(),
          attr.getMaxGrid(),
          attr.getMaxTexture2d(),
          attr.getMaxTexture3d(),
          attr.getMaxBindingBytes(),
          attr.getMaxBuffers(),
          attr.getMaxPushBytes(),
          attr.getMaxLoopIterations(),
          attr.getSubgroupSize(),
          matrix};
}

TargetAttr TargetSpec::toAttr(MLIRContext *context) const {
  MatrixShapeAttr shape;
  if (matrix)
    shape = MatrixShapeAttr::get(context, matrix->m, matrix->n, matrix->k);
  return TargetAttr::get(context, language, name, family, features, maxThreads,
                         maxSharedBytes, maxGrid, maxTexture2D, maxTexture3D,
                         maxBindingBytes, maxBuffers, maxPushBytes,
                         maxLoopIterations, subgroupSize, shape);
}
