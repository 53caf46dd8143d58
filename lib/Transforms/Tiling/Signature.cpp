// A kernel's arguments, and the sizes and tensors that they stand for.

#include "Signature.h"
#include "Grid.h"
#include "Kernel.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

using Kind = SizeSymbol::Kind;

static int64_t getStaticValue(const Problem &problem, SizeSymbol size) {
  switch (size.kind) {
  case Kind::Output:
    return problem.output.extents[size.axis];
  case Kind::Input:
    return problem.input.extents[size.axis];
  case Kind::Taps:
    return problem.getTaps()[size.axis];
  case Kind::Stride:
    return problem.window[size.axis].stride;
  case Kind::Dilation:
    return problem.window[size.axis].dilation;
  case Kind::Low:
    return problem.window[size.axis].low;
  }
  llvm_unreachable("unknown kind of size");
}

SmallVector<SizeSymbol> tiling::getSizeSymbols(const Problem &problem) {
  SmallVector<SizeSymbol> symbols;
  for (Kind kind : {Kind::Output, Kind::Input, Kind::Taps, Kind::Stride,
                    Kind::Dilation, Kind::Low}) {
    for (Axis axis : kAxes) {
      // Every other extent follows from the result's.
      bool isOwn = kind == Kind::Output ||
                   (problem.filter && llvm::is_contained(kSpatialAxes, axis));
      if (isOwn && ShapedType::isDynamic(getStaticValue(problem, {kind, axis})))
        symbols.push_back({kind, axis});
    }
  }
  return symbols;
}

static std::string getName(const Problem &problem, SizeSymbol size) {
  static constexpr std::array kWords = {"batch", "channels", "group_inputs",
                                        "depth", "height",   "width"};
  std::string word = kWords[static_cast<size_t>(size.axis)];
  std::string letter = stringifyAxis(size.axis).str();
  switch (size.kind) {
  case Kind::Output: {
    bool differsFromInput =
        size.axis == Axis::Channel
            ? problem.multiplier != problem.getTaps()[Axis::GroupInput]
            : problem.filter && size.axis != Axis::Batch;
    return differsFromInput ? "output_" + word : word;
  }
  case Kind::Input:
    return "input_" + word;
  case Kind::Taps:
    return "filter_" + word;
  case Kind::Stride:
    return "stride_" + letter;
  case Kind::Dilation:
    return "dilation_" + letter;
  case Kind::Low:
    return "pad_" + letter;
  }
  llvm_unreachable("unknown kind of size");
}

SmallVector<std::string> tiling::getBindingNames(const Problem &problem) {
  SmallVector<std::string> names = {"input"};
  for (auto [name, operand] :
       {std::pair("filter", &problem.filter), std::pair("bias", &problem.bias),
        std::pair("state", &problem.state)})
    if (*operand)
      names.push_back(name);
  for (size_t index : llvm::seq(problem.extras.size()))
    names.push_back("extra" + std::to_string(index));
  names.push_back("output");
  if (problem.newState)
    names.push_back("new_state");
  return names;
}

namespace {

/// Adds a kernel's arguments in the order that `dwconv.dispatch` passes them.
class Declarer {
public:
  Declarer(gpu::GPUFuncOp function, Kernel &kernel, Assume assume)
      : function(function), kernel(kernel), problem(kernel.problem),
        assume(assume) {}

  void run();
  unsigned getNumSymbols() const { return numSymbols; }
  /// Returns the set in which the kernel's assumptions hold, or null.
  IntegerSet getGuard() const;

private:
  Value addArgument(Type type, const Twine &name, bool isWritten = false);
  Index addSymbol(const Twine &name, Interval range, int64_t multiple = 1,
                  int64_t assumedMultiple = 1);
  int64_t getAssumedLanes(const Operand &operand) const;
  Index addSize(SizeSymbol size);
  Index getSize(Kind kind, Axis axis) const;
  Position getExtents(const Operand &operand) const;
  Tensor describe(const Operand &operand, Value handle, StringRef name);
  void addViewSymbols(const Operand &operand, Tensor &tensor);
  void assign(MutableArrayRef<Tensor> tensors);

  gpu::GPUFuncOp function;
  Kernel &kernel;
  const Problem &problem;
  Assume assume;
  SmallVector<Attribute> argumentAttrs;
  std::map<std::pair<Kind, Axis>, Index> sizes;
  unsigned numSymbols = 0;
  /// Expressions that the kernel takes to be zero.
  SmallVector<AffineExpr> assumptions;
};

} // namespace

Value Declarer::addArgument(Type type, const Twine &name, bool isWritten) {
  KernelBuilder &builder = kernel.builder;
  NamedAttrList attrs;
  attrs.set(DWConvDialect::kNameAttrName, builder.getStringAttr(name));
  if (isWritten)
    attrs.set(DWConvDialect::kWrittenAttrName, builder.getUnitAttr());
  argumentAttrs.push_back(attrs.getDictionary(builder.getContext()));
  return function.front().addArgument(type, builder.named(name));
}

/// Adds a parameter that is always a multiple of `multiple`, and that the
/// aligned variant takes to be one of `assumedMultiple` too.
Index Declarer::addSymbol(const Twine &name, Interval range, int64_t multiple,
                          int64_t assumedMultiple) {
  KernelBuilder &builder = kernel.builder;
  Index symbol = builder.getParameter(addArgument(builder.getI32Type(), name),
                                      numSymbols++, range);
  if (multiple % assumedMultiple != 0) {
    multiple = std::lcm(multiple, assumedMultiple);
    assumptions.push_back(symbol.toAffine(builder.getContext()) % multiple);
  }
  return floorDiv(symbol, multiple) * multiple;
}

int64_t Declarer::getAssumedLanes(const Operand &operand) const {
  if (assume == Assume::Nothing)
    return 1;
  const Schedule &schedule = kernel.schedule;
  Box run = schedule.strategy == Strategy::Direct ? schedule.tile
                                                  : getStagedBox(schedule);
  return getLanes(operand, run[getAdjacentAxis(operand)]);
}

Index Declarer::addSize(SizeSymbol size) {
  std::string name = getName(problem, size);
  if (size.kind == Kind::Low)
    return addSymbol(name, {-kMaxCoordinate, kMaxCoordinate});
  if (size.kind != Kind::Input && size.kind != Kind::Output)
    return addSymbol(name, {1, kMaxCoordinate});

  int64_t lanes = 1;
  for (const Operand *operand : problem.getOperands()) {
    bool hasOwnPixels = problem.filter && operand == &problem.input;
    bool hasThisExtent =
        size.axis == Axis::Channel ||
        (size.kind == Kind::Input ? hasOwnPixels : !hasOwnPixels);
    if (hasThisExtent && operand->layout.isPlain() &&
        getAdjacentAxis(*operand) == size.axis &&
        ShapedType::isDynamic(operand->extents[size.axis]))
      lanes = std::max(lanes, getAssumedLanes(*operand));
  }
  return addSymbol(name, {0, kMaxCoordinate},
                   size.axis == Axis::Channel ? problem.multiplier : 1, lanes);
}

Index Declarer::getSize(Kind kind, Axis axis) const {
  auto found = sizes.find({kind, axis});
  return found != sizes.end() ? found->second
                              : getStaticValue(problem, {kind, axis});
}

Position Declarer::getExtents(const Operand &operand) const {
  bool isFilter = problem.filter && &operand == &*problem.filter;
  bool isInput = problem.filter && &operand == &problem.input;
  Position extents = toPosition(operand.extents);
  for (Axis axis : kAxes) {
    if (ShapedType::isStatic(operand.extents[axis]))
      continue;
    bool isSpatial = llvm::is_contained(kSpatialAxes, axis);
    if (isSpatial && (isFilter || isInput))
      extents[axis] = getSize(isFilter ? Kind::Taps : Kind::Input, axis);
    else
      extents[axis] = getSize(Kind::Output, axis);
    if (isInput && axis == Axis::Channel)
      extents[axis] = floorDiv(extents[axis], problem.multiplier) *
                      problem.getTaps()[Axis::GroupInput];
  }
  return extents;
}

void Declarer::addViewSymbols(const Operand &operand, Tensor &tensor) {
  const Interval range = {0, kMaxElements};
  int64_t lanes = getAssumedLanes(operand);
  tensor.offset = addSymbol(tensor.name + "_offset", range, 1, lanes);
  for (auto [axis, stride] :
       llvm::zip(operand.layout.getOrder(), tensor.strides)) {
    bool isAdjacent = lanes > 1 && operand.layout.isPlain() &&
                      axis == getAdjacentAxis(operand);
    bool steps = operand.extents[axis] != 1 && !isAdjacent;
    stride = addSymbol(tensor.name + "_stride_" + stringifyAxis(axis), range, 1,
                       steps ? lanes : 1);
    if (isAdjacent)
      assumptions.push_back(
          (std::exchange(stride, 1) - 1).toAffine(function.getContext()));
  }
}

Tensor Declarer::describe(const Operand &operand, Value handle,
                          StringRef name) {
  Tensor tensor{.name = kernel.builder.getStringAttr(name).getValue(),
                .handle = handle,
                .layout = operand.layout,
                .extents = getExtents(operand),
                .offset = operand.offset};
  Position whole =
      operand.wholeExtents ? toPosition(*operand.wholeExtents) : tensor.extents;
  tensor.strides = getDenseStrides<Index>(
      getPhysicalShape<Index>(operand.layout, whole, 1), 1);
  if (operand.isView)
    addViewSymbols(operand, tensor);
  return tensor;
}

/// Gives the kernel its tensors, and adds the epilogue's scalars among them.
void Declarer::assign(MutableArrayRef<Tensor> tensors) {
  Tensor *next = tensors.begin();
  kernel.input = *next++;
  kernel.input.isUnsigned = problem.inputUnsigned;
  if (problem.filter)
    kernel.filter.emplace(*next++).isUnsigned = problem.filterUnsigned;
  if (problem.bias)
    kernel.bias = *next++;
  if (problem.state)
    kernel.state.emplace(*next++).isUnsigned = problem.inputUnsigned;
  unsigned numScalars = 0;
  for (Type type :
       kernel.conv ? TypeRange(kernel.conv.getExtras()) : TypeRange()) {
    if (type.isIntOrFloat())
      kernel.extras.emplace_back(
          addArgument(type, "scalar" + Twine(numScalars++)));
    else
      kernel.extras.emplace_back(*next++);
  }
  kernel.output = *next++;
  if (problem.newState)
    kernel.newState = *next;
}

static Type getBindingType(const Operand &operand) {
  if (operand.layout.isTexture())
    return TextureType::get(operand.layout.getContext(),
                            operand.layout.getCoordinateRanks().size(),
                            operand.elementType);
  return MemRefType::get({ShapedType::kDynamic}, operand.elementType);
}

void Declarer::run() {
  SmallVector<const Operand *> operands = problem.getOperands();
  SmallVector<std::string> names = getBindingNames(problem);
  SmallVector<Value> handles;
  bool isResult = false;
  for (auto [operand, name] : llvm::zip_equal(operands, names)) {
    isResult |= operand == &problem.output;
    handles.push_back(addArgument(getBindingType(*operand), name, isResult));
  }
  for (SizeSymbol size : getSizeSymbols(problem))
    sizes[{size.kind, size.axis}] = addSize(size);
  SmallVector<Tensor, 0> tensors;
  for (auto [operand, handle, name] : llvm::zip_equal(operands, handles, names))
    tensors.push_back(describe(*operand, handle, name));
  assign(tensors);

  for (Axis axis : kTapAxes) {
    kernel.taps[axis] = getSize(Kind::Taps, axis);
    kernel.window[axis] = {
        getSize(Kind::Stride, axis), getSize(Kind::Dilation, axis),
        getSize(Kind::Low, axis), problem.window[axis].inputDilation};
  }
  function.setFunctionType(
      kernel.builder.getFunctionType(function.front().getArgumentTypes(), {}));
  function.setArgAttrsAttr(kernel.builder.getArrayAttr(argumentAttrs));
}

IntegerSet Declarer::getGuard() const {
  if (assumptions.empty())
    return {};
  return IntegerSet::get(0, numSymbols, assumptions,
                         SmallVector<bool>(assumptions.size(), true));
}

static Index emitBody(const Kernel &kernel) {
  switch (kernel.schedule.strategy) {
  case Strategy::Direct:
    return emitDirect(kernel);
  case Strategy::Staged:
    return emitStaged(kernel);
  case Strategy::Matrix:
    return emitMatrix(kernel);
  }
  llvm_unreachable("unknown strategy");
}

BuiltKernel tiling::buildKernel(Operation *op, const Problem &problem,
                                StringRef name, Assume assume) {
  MLIRContext *context = op->getContext();
  ScheduleAttr schedule = getSchedule(op);
  auto conv = dyn_cast<ConvOp>(op);
  OpBuilder outer(context);
  OwningOpRef<gpu::GPUModuleOp> module =
      gpu::GPUModuleOp::create(outer, op->getLoc(), name);
  outer.setInsertionPointToStart(module->getBody());
  auto function = gpu::GPUFuncOp::create(outer, op->getLoc(), name,
                                         outer.getFunctionType({}, {}));
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    outer.getUnitAttr());
  function.setKnownBlockSize(
      ArrayRef<int32_t>{static_cast<int32_t>(schedule.getThreads()), 1, 1});
  if (conv && conv.getAbi())
    function->setAttr(DWConvDialect::AbiAttrHelper::getNameStr(),
                      conv.getAbiAttr());

  KernelBuilder builder(function);
  Kernel kernel{builder, problem, Schedule::fromAttr(schedule), getTarget(op),
                conv};
  Declarer declarer(function, kernel, assume);
  declarer.run();
  Index workgroups = emitBody(kernel);
  gpu::ReturnOp::create(builder);

  Grid grid = getGrid(workgroups, kernel.target);
  SmallVector<AffineExpr> extents = {grid.columns.toAffine(context),
                                     grid.rows.toAffine(context),
                                     outer.getAffineConstantExpr(1)};
  AffineMap gridMap =
      AffineMap::get(0, declarer.getNumSymbols(), extents, context);
  SmallVector<std::string> summary = summarize(problem, schedule, gridMap);
  function->setAttr(
      DWConvDialect::SummaryAttrHelper::getNameStr(),
      outer.getStrArrayAttr(llvm::to_vector_of<StringRef>(summary)));
  return {std::move(module), gridMap, declarer.getGuard(),
          workgroups.toAffine(context)};
}
