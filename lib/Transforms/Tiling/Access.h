// Reads and writes elements by logical position, in as few accesses as their
// layout and alignment allow. The strategies never see an address.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_ACCESS_H
#define DWCONV_LIB_TRANSFORMS_TILING_ACCESS_H

#include "KernelBuilder.h"
#include "dwconv/Dialect/Layout.h"

namespace mlir::dwconv::tiling {

using Position = PerAxis<Index>;

Position toPosition(const Box &box);
Position operator+(Position position, const Box &step);

/// A tensor as a kernel sees it: a binding, or an array in workgroup memory.
struct Tensor {
  StringRef name;
  Value handle;
  LayoutAttr layout;
  Position extents;
  /// A buffer's offset, and the stride of each physical dimension, in elements.
  Index offset;
  SmallVector<Index> strides;
  bool isUnsigned = false;
  /// Set where the tiler itself has sized the tensor to hold all that it reads.
  bool holdsEveryPosition = false;

  Type getElementType() const;
  /// The extent along `axis`, counting a packed tensor's spare lanes.
  Index getStoredExtent(Axis axis) const;
};

/// Returns a row-major array in workgroup memory whose axes are `strides`
/// apart.
Tensor addSharedTensor(KernelBuilder &builder, StringRef name, Type elementType,
                       const Box &extents, const Box &strides, int64_t size);

/// An element in a register: a scalar, or one lane of a vector. Null is zero.
struct Lane {
  Value value;
  int64_t index = 0;
};

/// Splits a scalar or a vector into its lanes.
SmallVector<Lane, 4> getLanes(Value value);

/// Joins lanes into a scalar or a vector, with no op if they already are one.
Value joinLanes(KernelBuilder &builder, ArrayRef<Lane> lanes, Type elementType);

/// What a position outside a tensor's spatial extents gives. Outside the other
/// axes it gives some element, since only discarded results read there.
enum class Outside {
  AnyElement,
  /// Zero, selected after a load from inside.
  Zero,
  /// Zero, with the load skipped.
  Skip
};

/// Loads elements, each at most once. A reader must not outlive its scope.
class Reader {
public:
  struct Request {
    Position position;
    /// If false, the element reads as zero.
    Condition mask;
  };

  /// The reader returns vectors of `lanes` elements.
  Reader(KernelBuilder &builder, const Tensor &tensor, int64_t lanes,
         Outside outside = Outside::AnyElement);

  /// Returns a value for each run of `lanes` requests.
  SmallVector<Value> read(ArrayRef<Request> requests);

private:
  /// The aligned run of elements that one access can reach, and those loaded.
  struct Chunk {
    SmallVector<Lane, 8> elements;
    /// Bit sets of the elements that are loaded, and that are waited for.
    uint32_t loaded = 0;
    uint32_t wanted = 0;
  };

  void fill(Chunk &chunk, Request start);
  SmallVector<Lane> load(Request first, int64_t count);
  SmallVector<Lane> loadTexel(const Position &position, Condition mask,
                              int64_t count);

  KernelBuilder &builder;
  const Tensor &tensor;
  int64_t lanes;
  Outside outside;
  std::map<std::pair<Position, Condition>, Chunk> chunks;
  std::map<SmallVector<std::pair<const void *, int64_t>, 4>, Value> joined;
};

struct Element {
  Position position;
  Lane lane;
};

/// Stores those of `elements` that lie inside `tensor`. A texture must be given
/// whole texels.
void write(KernelBuilder &builder, const Tensor &tensor,
           ArrayRef<Element> elements);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_ACCESS_H
