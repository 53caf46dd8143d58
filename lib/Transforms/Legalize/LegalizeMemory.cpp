// Turns loads and stores of elements into reads and writes of units.

#include "Offsets.h"
#include "Units.h"
#include "Words.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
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
  Value read(LoadOp load, const Placement &at, int64_t number);
  void legalize(LoadOp load);
  void legalize(StoreOp store);
  void legalize(MakeMatrixOp make);
  void legalize(PrefetchOp prefetch);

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

/// Reads one of the units of `load`, or zero if it is masked off.
Value MemoryLegalizer::read(LoadOp load, const Placement &at, int64_t number) {
  Type type = getRegisterType(at.unit);
  Value index = at.index + static_cast<double>(number);
  auto buildRead = [&](OpBuilder &in) -> Value {
    return ReadOp::create(in, builder.getLoc(), type, load.getBuffer(), index,
                          at.unit);
  };
  Value value;
  if (load.getMask() && load.getGuarded()) {
    Value zero = builder.constant(type, 0);
    value = scf::IfOp::create(
                builder, load.getMask(),
                [&](OpBuilder &in, Location loc) {
                  scf::YieldOp::create(in, loc, buildRead(in));
                },
                [&](OpBuilder &in, Location loc) {
                  scf::YieldOp::create(in, loc, zero);
                })
                .getResult(0);
  } else {
    value = buildRead(builder);
    if (load.getMask())
      value = select(builder.term(load.getMask()), builder.term(value), 0);
  }
  return at.firstBit ? builder.term(value) >> *at.firstBit : value;
}

void MemoryLegalizer::legalize(LoadOp load) {
  Placement at =
      place(load.getBuffer(), load.getOffset(), getAccessBytes(load));
  SmallVector<Value> values;
  for (int64_t number = 0; number < at.numUnits; ++number)
    values.push_back(read(load, at, number));
  builder.replace(load,
                  at.isPacked
                      ? codec.unpack(load, builder.split(values))
                      : builder.regroup(values, getLaneCount(load.getType(0))));
}

void MemoryLegalizer::legalize(StoreOp store) {
  int64_t bytes = getAccessBytes(store);
  Placement at = place(store.getBuffer(), store.getOffset(), bytes);
  SmallVector<Value> values = builder.regroup(
      at.isPacked ? codec.pack(store.getValues(),
                               store.getBuffer().getType().getElementType())
                  : SmallVector<Value>(store.getValues()),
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

void MemoryLegalizer::legalize(MakeMatrixOp make) {
  Type element = make.getType().getElementType();
  if (element.isF16() &&
      llvm::all_of(make.getOperandTypes(), llvm::IsaPred<FloatType>))
    make->setOperands(codec.pack(make.getElements(), element));
}

void MemoryLegalizer::legalize(PrefetchOp prefetch) {
  if (getTarget(kernel).getLanguage() != Language::SPIRV)
    prefetch.erase();
}

// Going forward lets a store see which words its values were unpacked from.
void MemoryLegalizer::run() {
  kernel.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op).Case<LoadOp, StoreOp, MakeMatrixOp, PrefetchOp>(
        [&](auto access) {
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
