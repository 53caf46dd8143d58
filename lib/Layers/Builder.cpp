// Builds a function that holds one layer's `dwconv.conv`.

#include "dwconv/Layers/Builder.h"
#include "Parts.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Reference/Errors.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::dwconv;

static constexpr StringLiteral kSchedulePrefix = "#dwconv.schedule<";

namespace {

/// Adds a function's arguments as the convolution's operands call for them.
class FunctionBuilder {
public:
  FunctionBuilder(const Layer &layer, const LayerLayouts &layouts,
                  LayerFunction &result)
      : layer(layer), layouts(layouts), result(result),
        builder(result.function.getContext()),
        body(*result.function.addEntryBlock()) {
    builder.setInsertionPointToEnd(&body);
  }

  void build(ScheduleAttr schedule);

private:
  Type convertType(LayerType type);
  Value addArgument(Type type, LayerArgument argument);
  LaidValue addTensor(StringRef name, Box extents, Type elementType,
                      LayoutAttr layout, PerAxis<bool> isDynamic);
  LaidValue addChannels(StringRef name, Type elementType, LayoutAttr layout);
  void addTensors();
  void addQuantization();
  void addWindow(Axis axis);

  const Layer &layer;
  const LayerLayouts &layouts;
  LayerFunction &result;
  OpBuilder builder;
  Block &body;
  ConvSpec spec;
};

} // namespace

Type FunctionBuilder::convertType(LayerType type) {
  if (isInteger(type))
    return builder.getI8Type();
  if (type == LayerType::F32)
    return builder.getF32Type();
  return type == LayerType::F16 ? builder.getF16Type() : builder.getBF16Type();
}

Value FunctionBuilder::addArgument(Type type, LayerArgument argument) {
  Location loc = NameLoc::get(builder.getStringAttr(argument.name));
  result.arguments.push_back(std::move(argument));
  return body.addArgument(type, loc);
}

LaidValue FunctionBuilder::addTensor(StringRef name, Box extents,
                                     Type elementType, LayoutAttr layout,
                                     PerAxis<bool> isDynamic) {
  LayerArgument argument{.name = name.str(), .elementType = elementType};
  for (Axis axis : layout.getTypeAxes()) {
    argument.shape.push_back(extents[axis]);
    if (isDynamic[axis])
      extents[axis] = ShapedType::kDynamic;
  }
  return {addArgument(getLaidType(extents, elementType, layout), argument),
          layout};
}

LaidValue FunctionBuilder::addChannels(StringRef name, Type elementType,
                                       LayoutAttr layout) {
  return addTensor(name, layer.getFilterExtents(), elementType, layout,
                   layer.runTime.extents);
}

void FunctionBuilder::addTensors() {
  Type inputType = convertType(layer.inputType);
  Type filterType = convertType(layer.getFilterType());
  spec.input = addTensor("input", layer.getInputExtents(), inputType,
                         layouts.input, layer.runTime.extents);

  PerAxis<bool> isDynamic(layer.runTime.taps);
  isDynamic[Axis::GroupInput] = false;
  isDynamic[Axis::Channel] = layer.runTime.extents[Axis::Channel];
  spec.filter = addTensor("filter", layer.getFilterExtents(), filterType,
                          layouts.filter, isDynamic);
  if (layer.hasBias)
    spec.bias = addChannels(
        "bias", filterType.isFloat() ? filterType : builder.getI32Type(),
        layouts.bias);
  if (layer.hasState) {
    isDynamic = layer.runTime.extents;
    isDynamic[Axis::Width] = false;
    spec.state = addTensor("state", layer.getStateExtents(), inputType,
                           layouts.input, isDynamic)
                     .value;
  }
}

void FunctionBuilder::addQuantization() {
  spec.inputZeroPoint = layer.quantization.inputZeroPoint;
  spec.filterZeroPoint = layer.quantization.filterZeroPoint;
  spec.inputUnsigned = layer.inputType == LayerType::U8;
  spec.filterUnsigned = layer.getFilterType() == LayerType::U8;

  auto addFactor = [&](StringRef name, Type type, LayerArgument::Range range) {
    if (layer.quantization.perChannel) {
      spec.extras.push_back(addChannels(
          name, type, LayoutAttr::getPlain(type.getContext(), Axis::Channel)));
    } else {
      type = builder.getI32Type();
      spec.extras.push_back({addArgument(type, {name.str(), {}, type})});
    }
    result.arguments.back().range = range;
  };
  // Scales near 2^-9 spread the sums of random bytes over a result's range.
  addFactor("multiplier", builder.getI32Type(), {1 << 30, INT32_MAX});
  addFactor("shift", builder.getI8Type(), {38, 41});
}

void FunctionBuilder::addWindow(Axis axis) {
  auto add = [&](StringRef name, int64_t value, bool isDynamic) {
    if (!isDynamic)
      return OpFoldResult(builder.getIndexAttr(value));
    Type type = builder.getIndexType();
    return OpFoldResult(addArgument(
        type,
        {(name + stringifyAxis(axis)).str(), {}, type, {{value, value}}}));
  };
  LayerAxis along = layer.axes[axis];
  WindowSpec &window = spec.window[axis];
  if (layer.transposed) {
    window.inputDilation = std::exchange(along.stride, 1);
    along.low = along.getReach() - along.low;
    along.high = along.getReach() - along.high + along.outputPadding;
  }
  const RunTimeValues &runTime = layer.runTime;
  window.stride = add("stride_", along.stride, runTime.strides);
  window.dilation = add("dilation_", along.dilation, runTime.dilations);
  window.low = add("low_", along.low, runTime.pads);
  window.high = add("high_", along.high, runTime.pads);
}

void FunctionBuilder::build(ScheduleAttr schedule) {
  bool quantized = isInteger(layer.inputType);
  addTensors();
  if (quantized)
    addQuantization();
  for (Axis axis : spec.getSpatialAxes())
    addWindow(axis);
  spec.multiplier = layer.outputChannels / layer.groups;
  spec.padMode = layer.padMode;
  if (layer.padValue && quantized)
    spec.padValue =
        builder.getI32IntegerAttr(static_cast<int32_t>(*layer.padValue));
  else if (layer.padValue)
    spec.padValue = FloatAttr::get(builder.getF32Type(), *layer.padValue);
  spec.outputElementType = convertType(layer.getOutputType());
  spec.outputLayout = layouts.output;
  spec.schedule = schedule;

  Location loc = result.function.getLoc();
  result.conv = ConvOp::create(builder, loc, spec);
  buildEpilogue(result.conv, layer);
  func::ReturnOp::create(builder, loc, result.conv->getResults());
  result.function.setType(builder.getFunctionType(
      body.getArgumentTypes(), result.conv->getResultTypes()));
}

/// Refuses a layout that would drop one of the input's axes or add one.
static llvm::Error verifyInputAxes(const Layer &layer, LayoutAttr layout) {
  for (Axis axis : kAxes) {
    bool isOptional = axis == Axis::Batch && layer.batch == 1;
    bool isNeeded = axis == Axis::Batch || axis == Axis::Channel ||
                    llvm::is_contained(layer.getSpatialAxes(), axis);
    if (!isOptional && layout.has(axis) != isNeeded)
      return formatError("expected an input layout with{0} '{1}', got {2}",
                         isNeeded ? "" : "out", stringifyAxis(axis),
                         layout.getName());
  }
  return llvm::Error::success();
}

llvm::Expected<LayerFunction> dwconv::buildLayer(MLIRContext &context,
                                                 const Layer &layer) {
  if (llvm::Error error = layer.verify())
    return error;
  context.loadDialect<DWConvDialect, affine::AffineDialect, arith::ArithDialect,
                      func::FuncDialect, math::MathDialect,
                      tensor::TensorDialect>();
  llvm::Expected<LayerLayouts> layouts = resolveLayouts(context, layer);
  if (!layouts)
    return layouts.takeError();
  if (llvm::Error error = verifyInputAxes(layer, layouts->input))
    return error;
  if (layer.hasState && !layouts->input.isPlain())
    return formatError(
        "expected a plain layout for a layer with state, got {0}",
        layer.inputLayout);
  ScheduleAttr schedule;
  if (!layer.schedule.empty())
    if (llvm::Error error =
            parseSchedule(context, layer.schedule).moveInto(schedule))
      return error;

  Location loc = NameLoc::get(StringAttr::get(&context, layer.name));
  LayerFunction result{.module = ModuleOp::create(loc)};
  auto builder = OpBuilder::atBlockEnd(result.module->getBody());
  result.function = func::FuncOp::create(builder, loc, layer.name,
                                         builder.getFunctionType({}, {}));
  ErrorCollector errors(context);
  FunctionBuilder(layer, *layouts, result).build(schedule);
  if (failed(verify(*result.module)))
    return errors.takeError();
  return result;
}

llvm::Expected<ScheduleAttr> dwconv::parseSchedule(MLIRContext &context,
                                                   StringRef text) {
  context.loadDialect<DWConvDialect>();
  text = text.trim();
  // MLIR's parser recurses, so long text could overflow the stack.
  constexpr size_t kMaxLength = 1000;
  if (text.size() > kMaxLength)
    return formatError("expected a schedule of at most {0} characters, got {1}",
                       kMaxLength, text.size());
  std::string whole = text.starts_with(kSchedulePrefix)
                          ? text.str()
                          : (kSchedulePrefix + text + ">").str();
  ErrorCollector errors(context);
  if (auto schedule =
          dyn_cast_if_present<ScheduleAttr>(parseAttribute(whole, &context)))
    return schedule;
  return formatError("expected a schedule, got '{0}': {1}", text,
                     toString(errors.takeError()));
}

std::string dwconv::spellSchedule(ScheduleAttr schedule) {
  std::string text = llvm::formatv("{0}", schedule);
  return StringRef(text).drop_front(kSchedulePrefix.size()).drop_back().str();
}
