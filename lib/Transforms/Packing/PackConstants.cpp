// Packs constants at compile time.

#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Packing/Relayout.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_PACKCONSTANTS
#include "dwconv/Transforms/Packing/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

/// A context never frees an attribute, so larger ones are left to the device.
static constexpr uint64_t kMaxPackedBytes = 64 << 20;

/// Returns the offset of each element of `tensor`, in logical order.
static std::vector<int64_t> getOffsets(LaidValue tensor) {
  Box extents = tensor.getExtents();
  SmallVector<int64_t> strides =
      getDenseStrides<int64_t>(getPhysicalShape(tensor.value.getType()), 1);
  // An offset is a sum with one term for each axis.
  std::vector<int64_t> offsets = {0};
  for (Axis axis : llvm::reverse(kAxes)) {
    std::vector<int64_t> inner = std::exchange(offsets, {});
    for (Box position(0); position[axis] < extents[axis]; ++position[axis]) {
      auto term = getOffset<int64_t>(getPhysicalIndex(tensor.layout, position),
                                     strides, 1);
      for (int64_t offset : inner)
        offsets.push_back(term + offset);
    }
  }
  return offsets;
}

static bool isPackable(ElementsAttr value, RankedTensorType packed) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  bool hasData = resource ? !resource.getData().empty()
                          : isa<DenseIntOrFPElementsAttr>(value);
  uint64_t bytes = countBytes(packed);
  return hasData && bytes > 0 && bytes <= kMaxPackedBytes;
}

static LogicalResult packConstant(const Relayout &copy) {
  ElementsAttr value = getConstant(copy.source.value);
  Type type = copy.result.value.getType();
  if (!value)
    return success();
  auto physical = RankedTensorType::get(getPhysicalShape(type),
                                        copy.result.getElementType());
  if (!isPackable(value, physical))
    return success();
  Location loc = copy.op->getLoc();
  FailureOr<std::vector<uint8_t>> source = getConstantBytes(value, loc);
  if (failed(source))
    return failure();

  int64_t width = physical.getElementTypeBitWidth() / 8;
  std::vector<char> bytes(countBytes(physical));
  for (auto [from, to] :
       llvm::zip_equal(getOffsets(copy.source), getOffsets(copy.result)))
    std::memcpy(&bytes[to * width], &(*source)[from * width], width);

  IRRewriter rewriter(copy.op);
  Operation *unused = copy.source.value.getDefiningOp();
  rewriter.replaceOp(copy.op,
                     copy.op->getDialect()->materializeConstant(
                         rewriter,
                         DenseElementsAttr::getFromRawBuffer(physical, bytes),
                         type, loc));
  if (unused->use_empty())
    rewriter.eraseOp(unused);
  return success();
}

namespace {

struct PackConstants : dwconv::impl::PackConstantsBase<PackConstants> {
  void runOnOperation() override {
    WalkResult result = getOperation().walk([](Operation *op) {
      std::optional<Relayout> copy = Relayout::match(op);
      return copy && !copy->hasSchedule ? WalkResult(packConstant(*copy))
                                        : WalkResult::advance();
    });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
