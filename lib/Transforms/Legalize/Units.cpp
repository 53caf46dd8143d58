// Chooses the type as which each access views its buffer.

#include "Units.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

static constexpr int64_t kWordBytes = 4;

static int64_t getElementBytes(Value buffer) {
  return getByteSize(getElementTypeOrSelf(buffer));
}

int64_t dwconv::getAccessBytes(LoadOp load) {
  return load.getNumElements() * getElementBytes(load.getBuffer());
}
int64_t dwconv::getAccessBytes(StoreOp store) {
  return store.getNumElements() * getElementBytes(store.getBuffer());
}

UnitChooser::UnitChooser(gpu::GPUFuncOp kernel) : target(getTarget(kernel)) {
  auto note = [&](Value buffer, int64_t bytes, bool prefersElements) {
    Usage &usage = usages[buffer];
    usage.narrowestBytes = std::min(usage.narrowestBytes, bytes);
    usage.prefersElements |= prefersElements;
  };
  for (Value buffer : kernel.getArguments()) {
    if (!isa<MemRefType>(buffer.getType()))
      continue;
    for (Operation *user : buffer.getUsers())
      TypeSwitch<Operation *>(user)
          .Case([&](LoadOp op) { note(buffer, getAccessBytes(op), false); })
          .Case([&](StoreOp op) {
            note(buffer, getAccessBytes(op), op.getNumElements() == 1);
          });
  }
}

static bool hasPointers(Language language) {
  return language == Language::MSL || language == Language::OpenCL;
}

/// Pointers can be cast, and Vulkan lets several variables share a binding.
bool UnitChooser::allowsViews(Value buffer) const {
  return hasPointers(target.getLanguage()) ||
         (target.getLanguage() != Language::WGSL && !isShared(buffer));
}

bool UnitChooser::allowsHalfArray(Value buffer) const {
  return target.has(Feature::Float16) &&
         (isShared(buffer) || target.has(Feature::Storage16));
}

bool UnitChooser::allowsNarrowView(int64_t bytes) const {
  return hasPointers(target.getLanguage()) ||
         target.has(bytes == 1 ? Feature::Storage8 : Feature::Storage16);
}

Type UnitChooser::getUnit(Value buffer, int64_t bytes) const {
  Type element = getElementTypeOrSelf(buffer);
  int64_t elementBytes = getByteSize(element);
  MLIRContext *context = element.getContext();
  if (!allowsViews(buffer)) {
    Usage usage = usages.lookup(buffer);
    if (element.isF16() && usage.prefersElements && allowsHalfArray(buffer))
      return element;
    bytes = usage.narrowestBytes;
  } else if (target.getLanguage() == Language::MSL && element.isF16() &&
             bytes <= 4 * elementBytes) {
    return getLanesType(element, bytes / elementBytes);
  } else if (bytes < kWordBytes && allowsNarrowView(bytes)) {
    return IntegerType::get(context, 8 * bytes);
  }
  return getLanesType(element.isF32() ? element : IntegerType::get(context, 32),
                      llvm::divideCeilSigned(bytes, kWordBytes));
}
