// Works out a function's symbols from its caller's values, and from them the
// size of every tensor. Touches no device.

#ifndef DWCONV_RUNTIME_SIZES_H
#define DWCONV_RUNTIME_SIZES_H

#include "Status.h"
#include "dwconv/Artifact/Expressions.h"

namespace mlir::dwconv::runtime {

/// The value of each of an artifact's expressions.
using Values = std::vector<artifact::Checked>;

/// Fails unless `value` is present and not negative.
Status getCount(artifact::Checked value, const char *what, uint64_t &out);

struct StorageSize {
  bool isBuffer() const { return texture.storage == DWCONV_STORAGE_BUFFER; }

  uint64_t bytes = 0;
  dwconv_texture_desc texture{};
};

Status measure(const artifact::StorageT &storage, const Values &values,
               StorageSize &out);

/// An argument or result: what the artifact declares, and what the caller gave.
struct Operand {
  /// Such as "argument 0".
  std::string describe() const;

  const artifact::ValueT *declared = nullptr;
  const dwconv_value *given = nullptr;
  bool isResult = false;
  size_t position = 0;
  dwconv_value_size size{};
  /// The bytes of a buffer from `byte_offset` to the end of the last element.
  uint64_t spanBytes = 0;
};

class Sizes {
public:
  /// Checks counts, shapes, scalars and preconditions, and fills in the fields.
  Status solve(const artifact::ArtifactT &contents,
               const artifact::FunctionT &function,
               std::span<const dwconv_value> arguments,
               std::span<const dwconv_value> results);

  Values values;
  /// The arguments, then the results.
  std::vector<Operand> operands;

private:
  Status forEachOperand(Status (Sizes::*step)(Operand &));
  void bind(artifact::ExprId id, artifact::Checked value);
  Status bindGiven(Operand &operand);
  Status bindView(Operand &operand);
  Status checkGiven(Operand &operand);
  Status measureOperand(Operand &operand);
  Status measureSpan(Operand &operand);
  Status getShape(const std::vector<artifact::ExprId> &ids, uint32_t &rank,
                  std::span<int64_t> extents) const;

  std::span<const artifact::Expr> table;
  std::vector<artifact::Checked> symbols;
};

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_SIZES_H
