// Decides where each tensor of a function lives, reusing intermediate memory.

#include "MemoryPlan.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;
using artifact::ResourceKind;

Value MemoryPlan::getOwner(Value tensor) const {
  tensor = stripAliases(tensor);
  return chains.lookup_or(tensor, tensor);
}

/// Whether anything but one dispatch reads the elements of `tensor`.
static bool isShared(Value tensor) {
  return llvm::count_if(tensor.getUsers(), [](Operation *user) {
           return !isa<tensor::DimOp, DimOp>(user);
         }) > 1;
}

LogicalResult MemoryPlan::findOwners(DispatchOp dispatch) {
  for (auto [result, outs] :
       llvm::zip_equal(dispatch.getResults(), dispatch.getOuts())) {
    if (!outs.getDefiningOp<DispatchOp>())
      continue;
    if (!isShared(outs))
      chains.insert({result, getOwner(outs)});
    else if (dispatch.getRanges())
      return dispatch.emitOpError() << "expected to be the only user of the "
                                       "result that it completes, got others";
  }
  for (Value tensor :
       llvm::concat<Value>(dispatch.getIns(), dispatch.getResults()))
    lastUsers[getOwner(tensor)] = dispatch;
  return success();
}

LogicalResult MemoryPlan::placeResults(func::ReturnOp returned) {
  for (auto [index, result] : llvm::enumerate(returned.getOperands())) {
    Value owner = getOwner(result);
    Place place{ResourceKind::Result, static_cast<uint32_t>(index)};
    if (!owner.getDefiningOp<DispatchOp>() ||
        !places.try_emplace(owner, place).second)
      return returned.emitError()
             << "expected result " << index
             << " to be one that a kernel can write, got " << result.getType();
  }
  return success();
}

Place MemoryPlan::addSlot(const Shape &shape) {
  slots.push_back({shape.getStorage(), shape.bytes});
  return {ResourceKind::Slot, static_cast<uint32_t>(slots.size() - 1)};
}

std::optional<int64_t> MemoryPlan::Slot::getMisfit(const Slot &wanted) const {
  if (!isFree || storage.kind != wanted.storage.kind)
    return std::nullopt;
  // A texture that covered a wide tensor and a tall one would dwarf both.
  if (storage.kind != artifact::StorageKind::Buffer) {
    auto key = [](const artifact::StorageT &texture) {
      return std::tuple(texture.format, texture.extent.x(), texture.extent.y(),
                        texture.extent.z());
    };
    return key(storage) == key(wanted.storage) ? std::optional(0)
                                               : std::nullopt;
  }
  if (bytes == wanted.bytes)
    return 0;
  artifact::Checked have = bytes.getConstant();
  artifact::Checked need = wanted.bytes.getConstant();
  return have && need ? std::abs(*have - *need)
                      : std::numeric_limits<int64_t>::max();
}

Place MemoryPlan::reuseSlot(const Shape &shape) {
  Slot wanted{shape.getStorage(), shape.bytes};
  std::optional<std::pair<int64_t, uint32_t>> best;
  for (uint32_t index = 0; index < slots.size(); ++index) {
    std::optional<int64_t> misfit = slots[index].getMisfit(wanted);
    if (misfit && (!best || *misfit < best->first))
      best = {*misfit, index};
  }
  if (!best)
    return addSlot(shape);
  Slot &slot = slots[best->second];
  if (slot.storage.kind == artifact::StorageKind::Buffer) {
    slot.bytes = slot.bytes.max(shape.bytes);
    slot.storage.byteSize = slot.bytes.getId();
  }
  slot.isFree = false;
  return {ResourceKind::Slot, best->second};
}

LogicalResult MemoryPlan::placeInput(Value owner) {
  if (places.contains(owner))
    return success();
  const Shape &shape = shapes.getShape(owner);
  ElementsAttr value;
  if (!matchPattern(owner, m_Constant(&value))) {
    // What remains is an empty tensor, whose contents are unspecified.
    places[owner] = addSlot(shape);
    return success();
  }
  FailureOr<uint32_t> index = tables.addConstant(value, shape, owner.getLoc());
  if (failed(index))
    return failure();
  places[owner] = {ResourceKind::Constant, *index};
  unchanging.insert(owner);
  return success();
}

LogicalResult MemoryPlan::place(DispatchOp dispatch) {
  auto getOwners = [&](ValueRange tensors) {
    return llvm::map_to_vector(tensors,
                               [&](Value tensor) { return getOwner(tensor); });
  };
  SmallVector<Value> read = getOwners(dispatch.getIns());
  SmallVector<Value> written = getOwners(dispatch.getResults());
  for (Value owner : read)
    if (failed(placeInput(owner)))
      return failure();

  // The caller may change a result's memory between launches.
  bool isOnce =
      llvm::all_of(read,
                   [&](Value owner) { return unchanging.contains(owner); }) &&
      llvm::all_of(written, [&](Value owner) {
        return !places.contains(owner) || unchanging.contains(owner);
      });
  if (isOnce) {
    once.insert(dispatch);
    unchanging.insert_range(written);
  }
  for (Value owner : written)
    if (!places.contains(owner))
      places[owner] = isOnce ? addSlot(shapes.getShape(owner))
                             : reuseSlot(shapes.getShape(owner));

  for (Value owner : llvm::concat<Value>(read, written))
    if (places[owner].kind == ResourceKind::Slot &&
        lastUsers[owner] == dispatch && !unchanging.contains(owner))
      slots[places[owner].index].isFree = true;
  return success();
}

LogicalResult MemoryPlan::run(func::FuncOp function) {
  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    places[argument] = {ResourceKind::Argument, index};
    if (function.getArgAttr(index, DWConvDialect::kUnchangingAttrName))
      unchanging.insert(argument);
  }
  for (DispatchOp dispatch : function.getOps<DispatchOp>())
    if (failed(findOwners(dispatch)))
      return failure();
  if (failed(placeResults(cast<func::ReturnOp>(function.front().back()))))
    return failure();
  for (DispatchOp dispatch : function.getOps<DispatchOp>())
    if (failed(place(dispatch)))
      return failure();
  return success();
}

void MemoryPlan::writeSlots(artifact::FunctionT &function) const {
  for (const Slot &slot : slots)
    artifact::append(function.slots) = slot.storage;
}
