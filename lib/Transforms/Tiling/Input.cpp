// The borders of a convolution's input. Padding is selected, never multiplied
// in, so that an infinity next to it stays where it belongs.

#include "Input.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

Site Site::along(const Kernel &kernel, Axis axis, Index coordinate) {
  int64_t spread = kernel.window[axis].inputDilation;
  Site site;
  site.position[axis] = floorDiv(coordinate, spread);
  site.onElement = isMultiple(coordinate, spread);
  if (llvm::is_contained(kSpatialAxes, axis) && kernel.filter)
    site.interior = isWithin(
        coordinate, max((kernel.input.extents[axis] - 1) * spread + 1, 0));
  return site;
}

void Site::merge(const Site &other, Axis axis) {
  position[axis] = other.position[axis];
  onElement = onElement & other.onElement;
  interior = interior & other.interior;
}

Value tiling::subtractZeroPoint(KernelBuilder &builder, Value value,
                                int32_t zeroPoint) {
  if (zeroPoint == 0)
    return value;
  Value zero = builder.getConstant(builder.getI32IntegerAttr(zeroPoint),
                                   std::ssize(getLanes(value)));
  return arith::SubIOp::create(builder, value, zero);
}

static Outside getOutside(const Kernel &kernel) {
  bool masked = kernel.filter && kernel.problem.padsWithZero &&
                kernel.problem.inputZeroPoint == 0 && !kernel.state;
  return masked ? kernel.getZeroOutside() : Outside::AnyElement;
}

InputReader::InputReader(const Kernel &kernel, int64_t lanes,
                         const StagedInput *staged)
    : kernel(kernel), lanes(lanes), staged(staged),
      reader(kernel.builder, staged ? staged->tensor : kernel.input, lanes,
             getOutside(kernel)) {
  if (kernel.state)
    stateReader.emplace(kernel.builder, *kernel.state, lanes);
}

Position InputReader::locate(const Site &site) const {
  Position position = site.position;
  if (staged) {
    for (Axis axis : kAxes)
      position[axis] = position[axis] - staged->origin[axis];
    return position;
  }
  for (Axis axis : kSpatialAxes) {
    Index &along = position[axis];
    Index last = kernel.input.extents[axis] - 1;
    if (kernel.problem.padMode == PadMode::Edge)
      along = min(max(along, 0), last);
    if (kernel.problem.padMode == PadMode::Reflect) {
      along = max(along, along * -1);
      along = min(along, last * 2 - along);
    }
  }
  return position;
}

SmallVector<Value> InputReader::readContinued(ArrayRef<Site> sites) {
  // Each side is asked only for what it may hold.
  SmallVector<Reader::Request> fromInput, fromState;
  for (const Site &site : sites) {
    Condition isEarlier = isLess(site.position[Axis::Width], 0);
    fromInput.push_back({site.position, !isEarlier.isTrue()});
    fromState.push_back({site.position, !isEarlier.isFalse()});
    Index &column = fromState.back().position[Axis::Width];
    column = column + kernel.window[Axis::Width].low;
  }
  SmallVector<Value> earlier = stateReader->read(fromState);
  SmallVector<Value> values = reader.read(fromInput);
  for (auto [index, value] : llvm::enumerate(values))
    value = kernel.builder.select(
        isLess(sites[index * lanes].position[Axis::Width], 0), earlier[index],
        value);
  return values;
}

SmallVector<Value> InputReader::read(ArrayRef<Site> sites) {
  bool masks = getOutside(kernel) != Outside::AnyElement;
  auto toRequest = [&](const Site &site) -> Reader::Request {
    return {locate(site), masks ? site.onElement : Condition()};
  };
  SmallVector<Value> values =
      stateReader ? readContinued(sites)
                  : reader.read(llvm::map_to_vector(sites, toRequest));
  if (staged || masks || !kernel.filter)
    return values;
  for (auto [index, value] : llvm::enumerate(values)) {
    value =
        subtractZeroPoint(kernel.builder, value, kernel.problem.inputZeroPoint);
    if (!stateReader && kernel.problem.padMode == PadMode::Constant)
      value = applyPadding(value, sites[index * lanes]);
  }
  return values;
}

Value InputReader::applyPadding(Value value, const Site &site) {
  KernelBuilder &builder = kernel.builder;
  Value zero = builder.getZero(value.getType());
  if (kernel.problem.padsWithZero)
    return builder.select(site.onElement & site.interior, value, zero);
  auto pad = cast<TypedAttr>(ConvOp(kernel.conv).getPadValueAttr());
  if (auto integer = dyn_cast<IntegerAttr>(pad))
    pad = builder.getI32IntegerAttr(
        static_cast<int32_t>(integer.getInt() - kernel.problem.inputZeroPoint));
  value = builder.select(site.onElement, value, zero);
  return builder.select(site.interior, value, builder.getConstant(pad, lanes));
}
