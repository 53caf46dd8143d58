// The parts of an artifact that its functions share: expressions, kernels and
// constants.

#ifndef DWCONV_LIB_COMPILER_WRITER_TABLES_H
#define DWCONV_LIB_COMPILER_WRITER_TABLES_H

#include "Shapes.h"
#include "dwconv/Target/Kernel.h"

#include <map>

namespace mlir::dwconv::writer {

class Tables {
public:
  explicit Tables(artifact::ArtifactT &artifact)
      : artifact(artifact), expressions(artifact.expressions) {}

  struct Kernel {
    uint32_t index;
    KernelInterface interface;
  };

  /// Emits `kernel`, unless it has been. Equal kernels share an index.
  FailureOr<const Kernel *> addKernel(gpu::GPUFuncOp kernel);
  /// Returns the index of a constant that has `shape`.
  FailureOr<uint32_t> addConstant(ElementsAttr value, const Shape &shape,
                                  Location loc);
  artifact::ExprBuilder &getExpressions() { return expressions; }

private:
  artifact::ArtifactT &artifact;
  artifact::ExprBuilder expressions;
  std::map<Operation *, Kernel> kernels;
  /// By serialized contents: several targets may give the same kernel.
  llvm::StringMap<uint32_t> kernelIndices;
  DenseMap<std::pair<Attribute, Type>, uint32_t> constants;
  int64_t constantBytes = 0;
};

} // namespace mlir::dwconv::writer

#endif // DWCONV_LIB_COMPILER_WRITER_TABLES_H
