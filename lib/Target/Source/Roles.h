// Finds a name for each value that has none, from what it is made of and used
// for.

#ifndef DWCONV_LIB_TARGET_SOURCE_ROLES_H
#define DWCONV_LIB_TARGET_SOURCE_ROLES_H

#include "Signature.h"

namespace mlir::dwconv::source {

/// An integer that is compared is a coordinate, and is named for its axis:
/// `row`. One that only leads to an access is an offset: `input_at`.
class Roles {
public:
  Roles(gpu::GPUFuncOp kernel, const Signature &signature);

  /// Returns the name that the IR gives `value`, if any.
  static StringRef getGivenName(Value value);
  /// Returns the given name, or else one for the value's role.
  std::string getName(Value value) const;

private:
  struct Role {
    /// Bit `i` is set if the value depends on the `i`th axis that has a name.
    unsigned axes = 0;
    bool isCompared = false;
    /// What the value helps to address.
    const Resource *addressed = nullptr;
    bool isWritten = false;
  };

  void inheritFromOperands(Operation *op);
  void passToOperands(Operation *op);

  const Signature &signature;
  DenseMap<Value, Role> roles;
};

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_ROLES_H
