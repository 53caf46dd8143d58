// Takes a tile's sums through the epilogue and into the result.

#include "Epilogue.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

ResultWriter::ResultWriter(const Kernel &kernel, int64_t lanes)
    : kernel(kernel), lanes(lanes) {
  for (const auto &extra : kernel.extras) {
    std::optional<Reader> &reader = extraReaders.emplace_back();
    if (const auto *tensor = std::get_if<Tensor>(&extra))
      reader.emplace(kernel.builder, *tensor, lanes);
  }
}

SmallVector<SmallVector<Value>>
ResultWriter::readExtras(ArrayRef<Reader::Request> elements) {
  SmallVector<SmallVector<Value>> extras;
  for (auto [extra, reader] : llvm::zip_equal(kernel.extras, extraReaders)) {
    if (reader) {
      extras.push_back(reader->read(elements));
      continue;
    }
    Value scalar = std::get<Value>(extra);
    SmallVector<Lane> copies(lanes, {scalar});
    extras.emplace_back(elements.size() / lanes,
                        joinLanes(kernel.builder, copies, scalar.getType()));
  }
  return extras;
}

/// Converts between the i32 of loads and stores and the epilogue's narrow
/// integers.
Value ResultWriter::convert(Value value, Type elementType) {
  Type from = getElementTypeOrSelf(value);
  Type type = getLanesType(elementType, lanes);
  if (from == elementType)
    return value;
  if (from.getIntOrFloatBitWidth() > elementType.getIntOrFloatBitWidth())
    return arith::TruncIOp::create(kernel.builder, type, value);
  return arith::ExtSIOp::create(kernel.builder, type, value);
}

Value ResultWriter::applyEpilogue(ArrayRef<Value> arguments) {
  Block &block = ConvOp(kernel.conv).getEpilogue().front();
  IRMapping mapping;
  for (auto [argument, value] :
       llvm::zip_equal(block.getArguments(), arguments))
    mapping.map(argument, convert(value, argument.getType()));

  for (Operation &op : block.without_terminator()) {
    if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      mapping.map(constant.getResult(),
                  kernel.builder.getConstant(constant.getValue(), lanes));
      continue;
    }
    SmallVector<const void *, 4> key = {&op};
    for (Value operand : op.getOperands())
      key.push_back(mapping.lookup(operand).getAsOpaquePointer());
    Operation *&copy = computed[key];
    if (!copy) {
      copy = kernel.builder.clone(op, mapping);
      for (Value result : copy->getResults())
        result.setType(getLanesType(result.getType(), lanes));
    }
    mapping.map(op.getResults(), copy->getResults());
  }
  Value result = mapping.lookup(block.getTerminator()->getOperand(0));
  return convert(result, getWideType(getElementTypeOrSelf(result)));
}

void ResultWriter::write(ArrayRef<Reader::Request> positions,
                         ArrayRef<Value> sums) {
  KernelBuilder &builder = kernel.builder;
  const Tensor &output = kernel.output;
  if (llvm::any_of(kAxes, [&](Axis axis) {
        return isLess(positions.front().position[axis],
                      output.getStoredExtent(axis))
            .isFalse();
      }))
    return;

  SmallVector<SmallVector<Value>> extras = readExtras(positions);
  bool hasEpilogue = kernel.conv && !ConvOp(kernel.conv).getEpilogue().empty();
  Type wide = getWideType(output.getElementType());

  SmallVector<Element> elements;
  for (auto [index, sum] : llvm::enumerate(sums)) {
    SmallVector<Value> arguments = {sum};
    for (ArrayRef<Value> extra : extras)
      arguments.push_back(extra[index]);
    for (Lane lane : getLanes(hasEpilogue ? applyEpilogue(arguments) : sum)) {
      const Position &position = positions[elements.size()].position;
      // The spare lanes of a packed result are zero.
      Condition isReal =
          output.getStoredExtent(Axis::Channel) == output.extents[Axis::Channel]
              ? Condition()
              : isLess(position[Axis::Channel], output.extents[Axis::Channel]);
      if (!isReal.isTrue())
        lane = {builder.select(isReal, joinLanes(builder, lane, wide),
                               builder.getZero(wide))};
      elements.push_back({position, lane});
    }
  }
  tiling::write(builder, output, elements);
}
