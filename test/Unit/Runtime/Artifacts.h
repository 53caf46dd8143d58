// Small artifacts around the hand-written kernels in Kernels/, so that the
// runtime is tested without the compiler.

#ifndef DWCONV_TEST_UNIT_RUNTIME_ARTIFACTS_H
#define DWCONV_TEST_UNIT_RUNTIME_ARTIFACTS_H

#include "dwconv/Artifact/Expressions.h"

namespace mlir::dwconv::test {

/// A language, and how its kernels take their parameters.
struct Flavor {
  artifact::Language language = artifact::Language::SPIRV;
  artifact::ParameterPassing passing =
      artifact::ParameterPassing::PushConstants;
};

/// An artifact of one function, "f", which a test may edit before loading it.
class Sample {
public:
  /// (x: view of ?xf32, factor: f32) -> x * factor.
  static std::unique_ptr<Sample> scale(Flavor flavor);

  /// (x: unchanging ?xf32, factor: f32) -> (x * factor^3, [1, 2, 3] * factor).
  /// The first multiplication runs once, into slot 0; the second fills slot 1.
  static std::unique_ptr<Sample> chain(Flavor flavor);

  /// (plane: 3x2 rgba16f) -> 3x2x4 rgba32f, adding its depth to each layer.
  static std::unique_ptr<Sample> stack(Flavor flavor);

  std::vector<uint8_t> bytes() const { return serialize(contents); }
  artifact::KernelT &kernel() { return *contents.kernels.front(); }
  artifact::VariantT &variant() {
    return *function.dispatches.front()->variants.front();
  }

  artifact::ArtifactT contents;
  artifact::ExprBuilder exprs{contents.expressions};
  artifact::FunctionT &function = artifact::append(contents.functions);

private:
  /// The elements of a buffer that one dispatch reads or writes.
  struct Range {
    artifact::ResourceKind kind;
    uint32_t index;
    artifact::ExprId count;
  };

  artifact::KernelT &addKernel(Flavor flavor, const std::string &name);
  artifact::ExprId addScaleSignature(Flavor flavor);
  artifact::ExprId addSymbol(const char *name);
  artifact::StorageT floatBuffer(artifact::ExprId count);
  void setVector(artifact::ValueT &value, artifact::ExprId count);
  artifact::VariantT &addDispatch();
  artifact::VariantT &addScale(Range from, Range to);
};

} // namespace mlir::dwconv::test

#endif // DWCONV_TEST_UNIT_RUNTIME_ARTIFACTS_H
