// Turns loads and stores of elements into reads and writes of units.

#include "Offsets.h"
#include "Units.h"
#include "Words.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_LEGALIZEMEMORYPASS
#include "dwconv/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// Where the elements of a load or store lie, in units.
struct Placement {
  Type unit;
  Term index;
  int64_t numUnits;
  /// Whether units are words of packed elements, not the elements themselves.
  bool isPacked;
  /// The first bit of elements that fill only a part of their word.
  std::optional<Term> firstBit;
};

class MemoryLegalizer {
public:
  explicit MemoryLegalizer(gpu::GPUFuncOp kernel)
      : kernel(kernel), builder(kernel), units(kernel), divider(builder),
        codec(builder) {}

  void run();

private:
  Placement place(Value buffer, Value offset, int64_t bytes);
  Value getOffset(Value index);
  template <typename OpT>
  std::pair<Placement, uint32_t> placeMatrix(OpT op, Value buffer);
  void legalize(LoadOp load);
  void legalize(StoreOp store);
  void legalize(gpu::SubgroupMmaLoadMatrixOp load);
  void legalize(gpu::SubgroupMmaStoreMatrixOp store);

  gpu::GPUFuncOp kernel;
  KernelBuilder builder;
  UnitChooser units;
  OffsetDivider divider;
  WordCodec codec;
};

struct LegalizeMemoryPass
    : dwconv::impl::LegalizeMemoryPassBase<LegalizeMemoryPass> {
  void runOnOperation() override;
};

} // namespace

Placement MemoryLegalizer::place(Value buffer, Value offset, int64_t bytes) {
  Type element = getElementTypeOrSelf(buffer);
  Type unit = units.getUnit(buffer, bytes);
  int64_t perUnit = getByteSize(unit) / getByteSize(element);
  Placement placement{unit, divider.divide(offset, perUnit),
                      llvm::divideCeilSigned(bytes, getByteSize(unit)),
                      element.getIntOrFloatBitWidth() < 32 &&
                          getElementTypeOrSelf(unit).isInteger()};
  if (bytes < getByteSize(unit))
    placement.firstBit =
        divider.remainder(offset, perUnit) * element.getIntOrFloatBitWidth();
  return placement;
}

void MemoryLegalizer::legalize(LoadOp load) {
  Placement at =
      place(load.getBuffer(), load.getOffset(), getAccessBytes(load));
  SmallVector<Value> values;
  for (int64_t i = 0; i < at.numUnits; ++i) {
    Term value = builder.term(
        ReadOp::create(builder, getRegisterType(at.unit), load.getBuffer(),
                       at.index + static_cast<double>(i), at.unit));
    if (at.firstBit)
      value = value >> *at.firstBit;
    if (load.getMask())
      value = select(builder.term(load.getMask()), value, 0);
    values.push_back(value);
  }
  builder.replace(load,
                  at.isPacked
                      ? codec.unpack(load, builder.split(values))
                      : builder.regroup(values, getLaneCount(load.getType(0))));
}

void MemoryLegalizer::legalize(StoreOp store) {
  int64_t bytes = getAccessBytes(store);
  Placement at = place(store.getBuffer(), store.getOffset(), bytes);
  SmallVector<Value> values = builder.regroup(
      at.isPacked ? codec.pack(store) : SmallVector<Value>(store.getValues()),
      getLaneCount(at.unit));
  if (at.firstBit) {
    Term mask = llvm::maskTrailingOnes<uint32_t>(8 * bytes) << *at.firstBit;
    Term bits = builder.term(values.front()) << *at.firstBit;
    WriteBitsOp::create(builder, store.getBuffer(), at.index, bits, ~mask);
  } else {
    for (auto [i, value] : llvm::enumerate(values))
      WriteOp::create(builder, store.getBuffer(),
                      at.index + static_cast<double>(i), value, at.unit);
  }
  store.erase();
}

Value MemoryLegalizer::getOffset(Value index) {
  if (auto cast = index.getDefiningOp<arith::IndexCastOp>())
    return cast.getIn();
  return builder.term(index).convert<arith::IndexCastOp>(builder.getI32Type());
}

/// Returns a matrix's placement, and its stride in units.
template <typename OpT>
std::pair<Placement, uint32_t> MemoryLegalizer::placeMatrix(OpT op,
                                                            Value buffer) {
  Value offset = getOffset(op.getIndices().front());
  Placement at = place(buffer, offset, getAccessBytes(op));
  int64_t rowBytes = op.getLeadDimension().getSExtValue() *
                     getByteSize(getElementTypeOrSelf(buffer));
  return {at, rowBytes / getByteSize(at.unit)};
}

void MemoryLegalizer::legalize(gpu::SubgroupMmaLoadMatrixOp load) {
  auto [at, stride] = placeMatrix(load, load.getSrcMemref());
  builder.replace(load,
                  ReadMatrixOp::create(builder, load.getType(),
                                       load.getSrcMemref(), at.index, at.unit,
                                       stride, !!load.getTransposeAttr())
                      .getValue());
}

void MemoryLegalizer::legalize(gpu::SubgroupMmaStoreMatrixOp store) {
  auto [at, stride] = placeMatrix(store, store.getDstMemref());
  WriteMatrixOp::create(builder, store.getDstMemref(), at.index, store.getSrc(),
                        at.unit, stride, !!store.getTransposeAttr());
  store.erase();
}

// Going forward lets a store see which words its values were unpacked from.
void MemoryLegalizer::run() {
  kernel.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<LoadOp, StoreOp, gpu::SubgroupMmaLoadMatrixOp,
              gpu::SubgroupMmaStoreMatrixOp>([&](auto access) {
          builder.moveBefore(op);
          legalize(access);
        });
  });
  builder.eraseDeadOps();
}

/// Checks that the target has what the matrices of `kernel` need.
static LogicalResult verifyMatrixSupport(gpu::GPUFuncOp kernel) {
  TargetAttr target = getTarget(kernel);
  Language language = target.getLanguage();
  if (language != Language::SPIRV)
    return emitError(kernel.getLoc())
           << "expected a language with the feature matrix, got "
           << stringifyLanguage(language);
  Feature needed = Feature::Matrix | Feature::Float16;
  kernel.walk([&](GatherMatrixOp gather) {
    if (!isShared(gather.getTable()))
      needed = needed | Feature::Storage16;
  });
  if (!target.has(needed))
    return emitError(kernel.getLoc())
           << "expected a target with the features " << stringifyFeature(needed)
           << ", got " << stringifyFeature(target.getFeatures());
  return success();
}

void LegalizeMemoryPass::runOnOperation() {
  for (auto kernel : getOperation().getOps<gpu::GPUFuncOp>()) {
    if (usesMatrices(kernel) && failed(verifyMatrixSupport(kernel)))
      return signalPassFailure();
    MemoryLegalizer(kernel).run();
  }
}
