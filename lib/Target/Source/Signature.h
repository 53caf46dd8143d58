// Names all that a kernel declares ahead of its body.

#ifndef DWCONV_LIB_TARGET_SOURCE_SIGNATURE_H
#define DWCONV_LIB_TARGET_SOURCE_SIGNATURE_H

#include "Expr.h"
#include "dwconv/Transforms/Legalize/KernelInterface.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::dwconv::source {

/// Hands out identifiers that differ from each other and from reserved words.
class NameTable {
public:
  std::string claim(const Twine &hint);

private:
  /// For each name in use, how many numbered forms of it have been tried.
  llvm::StringMap<unsigned> counts;
};

/// A buffer seen as an array of one unit.
struct View {
  std::string name;
  Type unit;
  SourceType type;
};

/// A buffer, a texture or a shared array.
struct Resource {
  bool isShared() const { return !binding; }
  bool isTexture() const { return binding && binding->texture; }
  bool isReadOnly() const {
    return binding && binding->access == KernelAccess::Read;
  }

  Value value;
  /// Null for a shared array.
  const KernelBinding *binding = nullptr;
  std::string name;
  /// Widest first, and that one has the resource's name. A texture has none.
  SmallVector<View, 2> views;
  bool hasAtomics = false;
};

struct Parameter {
  const KernelParameter *slot = nullptr;
  std::string name;
  SourceType type;
};

/// `interface` must outlive this.
struct Signature {
  Signature(gpu::GPUFuncOp kernel, const KernelInterface &interface,
            NameTable &names);

  const Resource &getResource(Value value) const;
  /// Returns the view that a read or write goes through.
  const View &getView(Operation *access) const;
  /// Whether the parameters are members of a block called `params`.
  bool hasBlock() const {
    return !parameters.empty() &&
           interface.parameterMode != ParameterMode::Arguments;
  }

  const KernelInterface &interface;
  TargetAttr target;
  /// The bindings, and then the shared arrays.
  SmallVector<Resource> resources;
  SmallVector<Parameter> parameters;
};

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_SIGNATURE_H
