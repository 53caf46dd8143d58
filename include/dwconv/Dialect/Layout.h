// Turns logical coordinates into addresses, for kernels and for constants.
//
// The functions are templates over the integer: `int64_t` folds constants,
// `AffineExpr` sizes buffers, and the tiler's own index type writes kernels.
//
// Example: `nchw4` with N=1, C=6, H=2, W=3 has the physical shape 1x2x2x3x4.
// Element (c=5, h=1, w=2) has the physical index (0, 1, 1, 2, 1), which is
// offset 45. In `texture(cw, nh)` it is lane 1 of texel (5, 1).

#ifndef DWCONV_DIALECT_LAYOUT_H
#define DWCONV_DIALECT_LAYOUT_H

#include "dwconv/Dialect/Dialect.h"
#include "llvm/Support/MathExtras.h"

#include <array>

namespace mlir::dwconv {

inline constexpr std::array kAxes = {Axis::Batch,      Axis::Channel,
                                     Axis::GroupInput, Axis::Depth,
                                     Axis::Height,     Axis::Width};
inline constexpr std::array kSpatialAxes = {Axis::Depth, Axis::Height,
                                            Axis::Width};

/// One value for each axis.
template <typename T>
class PerAxis {
public:
  PerAxis() = default;
  explicit PerAxis(const T &value) { values.fill(value); }

  T &operator[](Axis axis) { return values[static_cast<size_t>(axis)]; }
  const T &operator[](Axis axis) const {
    return values[static_cast<size_t>(axis)];
  }
  auto begin() const { return values.begin(); }
  auto end() const { return values.end(); }
  auto operator<=>(const PerAxis &) const = default;

private:
  std::array<T, kAxes.size()> values = {};
};

/// Extents or counts, where `ShapedType::kDynamic` is one known at run time.
using Box = PerAxis<int64_t>;

Box toBox(BoxAttr attr);
BoxAttr toBoxAttr(MLIRContext *context, const Box &box);

/// Returns the extents of a plain or packed tensor; axes it lacks have 1.
Box getExtents(Type type, LayoutAttr layout);

/// Returns the plain or packed type that holds `extents` in `layout`.
Type getLaidType(const Box &extents, Type elementType, LayoutAttr layout);

/// Returns the physical shape of a plain or packed tensor.
SmallVector<int64_t> getPhysicalShape(Type type);

inline int64_t floorDiv(int64_t value, int64_t divisor) {
  return llvm::divideFloorSigned(value, divisor);
}
inline AffineExpr floorDiv(AffineExpr value, int64_t divisor) {
  return value.floorDiv(divisor);
}
inline int64_t floorMod(int64_t value, int64_t divisor) {
  return llvm::mod(value, divisor);
}
inline AffineExpr floorMod(AffineExpr value, int64_t divisor) {
  return value % divisor;
}
template <typename Int>
Int ceilDiv(const Int &value, int64_t divisor) {
  return floorDiv(value + (divisor - 1), divisor);
}

/// Returns the extent of each stored dimension, slowest first. The channel
/// block, if any, is the last. `one` is the integer type's unit.
template <typename Int>
SmallVector<Int> getPhysicalShape(LayoutAttr layout,
                                  const PerAxis<Int> &extents, const Int &one) {
  SmallVector<Int> shape;
  for (Axis axis : layout.getOrder())
    shape.push_back(axis == Axis::Channel
                        ? ceilDiv(extents[axis], layout.getBlock())
                        : extents[axis]);
  if (!layout.isPlain())
    shape.push_back(one * layout.getBlock());
  return shape;
}

/// Returns where the element at `position` lies in the physical shape.
template <typename Int>
SmallVector<Int> getPhysicalIndex(LayoutAttr layout,
                                  const PerAxis<Int> &position) {
  SmallVector<Int> index;
  for (Axis axis : layout.getOrder())
    index.push_back(axis == Axis::Channel
                        ? floorDiv(position[axis], layout.getBlock())
                        : position[axis]);
  if (!layout.isPlain())
    index.push_back(floorMod(position[Axis::Channel], layout.getBlock()));
  return index;
}

/// Returns the row-major strides of `shape`.
template <typename Int>
SmallVector<Int> getDenseStrides(ArrayRef<Int> shape, const Int &one) {
  SmallVector<Int> strides(shape.size(), one);
  for (size_t dim = shape.size(); dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * shape[dim - 1];
  return strides;
}

/// Returns the element offset of a physical index.
template <typename Int>
Int getOffset(ArrayRef<Int> index, ArrayRef<Int> strides, const Int &one) {
  Int offset = one * 0;
  for (auto [position, stride] : llvm::zip_equal(index, strides))
    offset = offset + position * stride;
  return offset;
}

/// Splits a texture's physical shape or index into the dimensions that fold
/// into each coordinate, x first. The lane is left out. Texels are row-major,
/// so a texture holds the same bytes as the buffer with its physical shape.
template <typename Int>
SmallVector<ArrayRef<Int>> splitByCoordinate(LayoutAttr layout,
                                             ArrayRef<Int> dims) {
  SmallVector<ArrayRef<Int>> groups;
  dims = dims.drop_back();
  for (unsigned rank : layout.getCoordinateRanks()) {
    groups.push_back(dims.take_back(rank));
    dims = dims.drop_back(rank);
  }
  return groups;
}

/// Returns a texture's extents in texels, x first.
template <typename Int>
SmallVector<Int> getTextureExtents(LayoutAttr layout, ArrayRef<Int> shape,
                                   const Int &one) {
  SmallVector<Int> extents;
  for (ArrayRef<Int> group : splitByCoordinate(layout, shape)) {
    extents.push_back(one);
    for (const Int &extent : group)
      extents.back() = extents.back() * extent;
  }
  return extents;
}

/// Returns the texel that holds a physical index, x first.
template <typename Int>
SmallVector<Int> getTexel(LayoutAttr layout, ArrayRef<Int> shape,
                          ArrayRef<Int> index, const Int &one) {
  SmallVector<Int> texel;
  for (auto [extents, position] : llvm::zip_equal(
           splitByCoordinate(layout, shape), splitByCoordinate(layout, index)))
    texel.push_back(
        getOffset<Int>(position, getDenseStrides(extents, one), one));
  return texel;
}

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_LAYOUT_H
