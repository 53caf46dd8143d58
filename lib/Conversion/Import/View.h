// Tracks which axis of a convolution each dimension of a tensor holds, through
// the reshapes and permutations that front ends put around it.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_VIEW_H
#define DWCONV_LIB_CONVERSION_IMPORT_VIEW_H

#include "dwconv/Dialect/Ops.h"

#include <optional>

namespace mlir::dwconv {

/// A dimension of a tensor, or a loop of an elementwise op.
struct Dim {
  /// Only a dimension of extent 1 may have no axis.
  std::optional<Axis> axis;
  /// May be static where the tensor's type is dynamic.
  int64_t extent = 1;

  bool isUnit() const { return extent == 1; }
  bool operator==(const Dim &) const = default;
};

using Dims = SmallVector<Dim>;

/// A tensor whose dimensions are labeled with axes. Neighboring dimensions with
/// one label split that axis in row-major order: the result of
/// `depthwise_conv_2d_nhwc_hwcm` is labeled (n, h, w, c, c). A scalar has none.
struct View {
  Value value;
  Dims dims;

  /// The labels of the dimensions that are not units, each once.
  SmallVector<Axis> getAxes() const;
  /// The product of the extents labeled `axis`, or `ShapedType::kDynamic`.
  int64_t getExtent(Axis axis) const;
  /// Whether `dim`, one of `dims`, holds only a part of its axis.
  bool isSplit(const Dim &dim) const {
    return llvm::any_of(dims, [&](const Dim &other) {
      return &other != &dim && other.axis == dim.axis && !other.isUnit();
    });
  }
  /// Whether the dimensions that split an axis are neighbors.
  bool isRowMajor() const;
  bool operator==(const View &) const = default;
};

/// Labels the dimensions of the tensor `value`.
View makeView(Value value, ArrayRef<std::optional<Axis>> axes);

/// Whether `op` changes its first operand's shape and moves no element.
bool isReshape(Operation *op);

/// Labels `other`, given the labels of the value on the other side of
/// `reshape`. Fails if a dimension of `other` would hold two axes.
std::optional<View> viewAcross(Operation *reshape, const View &view,
                               Value other);

/// Labels the loops of an elementwise op that indexes `view` by `map`. Fails if
/// `map` leaves out a loop that is not among `unitLoops`.
std::optional<Dims> labelLoops(const View &view, AffineMap map,
                               const llvm::SmallBitVector &unitLoops);

/// Labels an operand that `map` indexes from `loops`. Fails if the operand
/// holds only a part of an axis.
std::optional<View> viewOperand(const Dims &loops, AffineMap map,
                                Value operand);

/// Returns the layout of `view`, with the `required` axes that it lacks first.
LayoutAttr getLayout(const View &view, ArrayRef<Axis> required = {});

/// Reshapes `view` to one dimension for each axis of `layout`.
LaidValue reshapeToLayout(OpBuilder &builder, Location loc, const View &view,
                          LayoutAttr layout);

/// The inverse: returns `laid` in the type of `view.value`.
Value reshapeToView(OpBuilder &builder, Location loc, LaidValue laid,
                    const View &view);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_VIEW_H
