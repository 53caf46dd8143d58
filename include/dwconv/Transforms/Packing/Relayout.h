// What the packing passes share: the layouts that they choose among, and edits
// that change a convolution's.

#ifndef DWCONV_TRANSFORMS_PACKING_RELAYOUT_H
#define DWCONV_TRANSFORMS_PACKING_RELAYOUT_H

#include "dwconv/Dialect/Ops.h"

namespace mlir::dwconv {

bool haveSameAxes(LayoutAttr lhs, LayoutAttr rhs);

/// A pack or an unpack.
struct Relayout {
  Operation *op;
  LaidValue source;
  LaidValue result;
  bool hasSchedule;

  /// Returns nullopt if `op` is null or neither.
  static std::optional<Relayout> match(Operation *op);
  /// Returns the op that makes `value`, if it names the axes as `value` does.
  static std::optional<Relayout> findProducer(LaidValue value);
  bool keepsAxes() const { return haveSameAxes(source.layout, result.layout); }
};

/// A tensor that a convolution reads, whose layout may be changed.
struct ConvOperand {
  enum class Role : uint8_t { Input, Filter, Bias, Extra };

  ConvOp conv;
  Role role;
  LaidValue laid;
  unsigned extraIndex = 0;

  /// Lists `conv`'s, in the order of its operands. The state is not among them.
  static std::vector<ConvOperand> getAll(ConvOp conv);
  /// Has the convolution read `replacement`, which holds the same values.
  void set(RewriterBase &rewriter, LaidValue replacement);
};

/// Has `conv` write `layout`, and converts the result back for its users.
void setOutputLayout(RewriterBase &rewriter, ConvOp conv, LayoutAttr layout);

/// Whether `conv` must keep its layouts: a schedule or an ABI was written for
/// them, and the state shares the input's.
bool hasFixedLayouts(ConvOp conv);

/// Returns the value of a tensor that is a constant, reshaped or not.
ElementsAttr getConstant(Value tensor);

/// Whether `tensor` is the same in every launch, so that packing it is free.
bool isUnchanging(Value tensor);

/// Returns the buffer layout with the axes of `like` in logical order, and
/// blocks of four channels: `nchw4` for data, and `chw4` for a filter.
LayoutAttr getC4Layout(LayoutAttr like);

/// What decides whether a texture can hold a tensor.
struct Footprint {
  Box extents;
  LayoutAttr layout;
  Type elementType;

  static Footprint of(LaidValue tensor) {
    return {tensor.getExtents(), tensor.layout, tensor.getElementType()};
  }
};

/// Returns why `target` cannot hold `tensor` in the texture `layout`, if it
/// cannot. Run-time extents are checked at launch.
std::optional<std::string>
findTextureFault(const Footprint &tensor, LayoutAttr layout, TargetAttr target);

/// Returns the first of the texture layouts for a tensor in `role` that holds
/// it, or else null, with the reason that the last one does not in `fault`.
LayoutAttr findTextureLayout(const Footprint &tensor, ConvOperand::Role role,
                             TargetAttr target, std::string &fault);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_PACKING_RELAYOUT_H
