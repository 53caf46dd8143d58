// Writes one function of an artifact: its signature and its dispatches.

#include "Function.h"
#include "MemoryPlan.h"
#include "dwconv/Compiler/Vendors.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;
using artifact::ElementType;
using artifact::ParameterSource;
using artifact::ResourceKind;

namespace {

/// Where a tensor's elements lie in its buffer, counted in elements.
struct Strided {
  Size offset;
  SmallVector<Size> strides;
};

/// What all variants of a dispatch are given.
struct Launch {
  SmallVector<artifact::Resource> resources;
  SmallVector<Size> symbols;
  /// The symbols, then the scalars.
  SmallVector<artifact::ParameterValue> parameters;
};

class FunctionWriter {
public:
  FunctionWriter(func::FuncOp function, Tables &tables,
                 SymbolTableCollection &symbolTables,
                 artifact::FunctionT &table)
      : function(function), tables(tables), symbolTables(symbolTables),
        table(table), shapes(table, tables.getExpressions()),
        plan(shapes, tables) {}

  LogicalResult write();

private:
  void writeValue(Value value, DictionaryAttr attrs, artifact::ValueT &written);
  void writeView(const Shape &shape, artifact::ValueT &written);
  std::optional<Strided> getView(Place place) const;
  LogicalResult bind(DispatchOp dispatch, unsigned binding, Value tensor,
                     Launch &launch);
  artifact::ParameterValue getScalar(Value scalar) const;
  LogicalResult writeVariant(gpu::GPUFuncOp kernel, VariantAttr variant,
                             const Launch &launch, artifact::VariantT &written);
  LogicalResult writeDispatch(DispatchOp dispatch);

  func::FuncOp function;
  Tables &tables;
  SymbolTableCollection &symbolTables;
  artifact::FunctionT &table;
  Shapes shapes;
  MemoryPlan plan;
};

} // namespace

static ElementType getElementType(Type type) {
  if (type.isIndex())
    return ElementType::Index;
  if (type.isFloat())
    return type.isF32()   ? ElementType::F32
           : type.isF16() ? ElementType::F16
                          : ElementType::BF16;
  return type.isInteger(32)   ? ElementType::I32
         : type.isInteger(16) ? ElementType::I16
                              : ElementType::I8;
}

void FunctionWriter::writeView(const Shape &shape, artifact::ValueT &written) {
  written.view = std::make_unique<artifact::ViewT>();
  written.view->offset = shapes.addSymbol(written.name + "_offset").getId();
  Size stride;
  for (size_t dim = 0; dim < shape.physical.size(); ++dim) {
    stride = shapes.addSymbol(written.name + "_stride" + Twine(dim));
    written.view->strides.push_back(stride.getId());
  }
  if (isa<PackedType>(shape.type))
    shapes.require(stride.equals(shapes.getOne()),
                   "expected a stride of 1 within the channel blocks of " +
                       written.name);
}

void FunctionWriter::writeValue(Value value, DictionaryAttr attrs,
                                artifact::ValueT &written) {
  Type type = value.getType();
  if (type.isIntOrIndex())
    written.symbol = shapes.getSize(value).getId();
  if (type.isIntOrIndexOrFloat()) {
    written.elementType = getElementType(type);
    return;
  }
  const Shape &shape = shapes.getShape(value);
  written.elementType = getElementType(getLogicalType(type).getElementType());
  written.storage = std::make_unique<artifact::StorageT>(shape.getStorage());
  written.shape = getIds(shape.logical);
  written.physicalShape = getIds(shape.physical);
  if (auto packed = dyn_cast<PackedType>(type))
    written.layout = packed.getLayout().getName();
  if (!attrs)
    return;
  if (auto layout = attrs.getAs<LayoutAttr>(DWConvDialect::kLayoutAttrName))
    written.layout = layout.getName();
  written.unchanging = attrs.contains(DWConvDialect::kUnchangingAttrName);
  if (attrs.contains(DWConvDialect::kViewAttrName))
    writeView(shape, written);
}

std::optional<Strided> FunctionWriter::getView(Place place) const {
  const artifact::ViewT *view = nullptr;
  if (place.kind == ResourceKind::Argument)
    view = table.arguments[place.index]->view.get();
  if (place.kind == ResourceKind::Result)
    view = table.results[place.index]->view.get();
  if (!view)
    return std::nullopt;
  auto toSize = [&](artifact::ExprId id) {
    return Size(tables.getExpressions(), id);
  };
  return Strided{toSize(view->offset),
                 llvm::map_to_vector(view->strides, toSize)};
}

/// Returns the bytes from the start of a view's buffer to its end, or zero if
/// it has no elements.
static Size getSpannedBytes(const Shape &shape, const Strided &view, Size one) {
  SmallVector<Size> last = llvm::map_to_vector(
      shape.physical, [&](Size extent) { return extent - one; });
  Size end = view.offset + getOffset<Size>(last, view.strides, one) + 1;
  return end * shape.getElementBytes() * shape.bytes.min(one);
}

LogicalResult FunctionWriter::bind(DispatchOp dispatch, unsigned binding,
                                   Value tensor, Launch &launch) {
  Size one = shapes.getOne();
  const Shape &shape = shapes.getShape(tensor);
  Place place = plan.getPlace(tensor);
  std::optional<Strided> view = getView(place);
  if (view && !llvm::is_contained(
                  dispatch.getViews().value_or(ArrayRef<int64_t>()), binding))
    return dispatch.emitOpError() << "expected 'views' to list binding "
                                  << binding << ", which is a view";
  Size offset = one.constant(0);
  Size size = view ? getSpannedBytes(shape, *view, one) : shape.bytes;
  if (std::optional<ArrayRef<int64_t>> ranges = dispatch.getRanges()) {
    offset = one.constant((*ranges)[2 * binding]);
    size = one.constant((*ranges)[2 * binding + 1]);
  }
  launch.resources.emplace_back(place.kind, place.index, offset.getId(),
                                size.getId());
  return success();
}

artifact::ParameterValue FunctionWriter::getScalar(Value scalar) const {
  if (auto argument = dyn_cast<BlockArgument>(scalar))
    return {ParameterSource::Argument, argument.getArgNumber()};
  APFloat real(0.0F);
  Size value =
      matchPattern(scalar, m_ConstantFloat(&real))
          ? shapes.getOne().constant(real.bitcastToAPInt().getSExtValue())
          : shapes.getSize(scalar);
  return {ParameterSource::Expression, value.getId()};
}

LogicalResult FunctionWriter::writeVariant(gpu::GPUFuncOp kernel,
                                           VariantAttr variant,
                                           const Launch &launch,
                                           artifact::VariantT &written) {
  FailureOr<const Tables::Kernel *> added = tables.addKernel(kernel);
  if (failed(added))
    return failure();
  const KernelInterface &interface = (*added)->interface;
  size_t numBindings = launch.resources.size();
  if (interface.bindings.size() != numBindings ||
      llvm::any_of(interface.bindings, [&](const KernelBinding &binding) {
        return binding.argument >= numBindings;
      }))
    return kernel.emitOpError() << "expected its first " << numBindings
                                << " arguments, and no others, to be bindings";

  Size one = shapes.getOne();
  AffineOperands symbols(launch.symbols, one);
  IntegerSetAttr guard = variant.getGuard();
  TargetAttr target = getTarget(function);
  written.profile = target.getName();
  for (auto [family, id] : kVendors)
    if (family == target.getFamily())
      written.vendorId = id;
  written.guard = (guard ? symbols.evaluate(guard.getValue()) : one).getId();
  written.kernel = (*added)->index;
  written.grid = toDim3(symbols.evaluate(variant.getGrid().getValue()));
  for (const KernelBinding &binding : interface.bindings)
    written.resources.push_back(launch.resources[binding.argument]);
  artifact::ParameterValue padding(ParameterSource::Expression,
                                   one.constant(0).getId());
  for (const KernelParameter &parameter : interface.parameters)
    written.parameters.push_back(
        parameter.argument
            ? launch.parameters[*parameter.argument - numBindings]
            : padding);
  return success();
}

/// Returns what a kernel says that it computes, on one line.
static std::string getSummary(gpu::GPUFuncOp kernel) {
  auto lines = kernel->getAttrOfType<ArrayAttr>(
      DWConvDialect::SummaryAttrHelper::getNameStr());
  if (!lines || !llvm::all_of(lines, llvm::IsaPred<StringAttr>))
    return kernel.getName().str();
  return llvm::join(llvm::to_vector(lines.getAsValueRange<StringAttr>()), "; ");
}

LogicalResult FunctionWriter::writeDispatch(DispatchOp dispatch) {
  Launch launch;
  // A kernel writes where its results live, wherever `outs` came from.
  auto tensors = llvm::to_vector(
      llvm::concat<Value>(dispatch.getIns(), dispatch.getResults()));
  for (auto [binding, tensor] : llvm::enumerate(tensors))
    if (failed(bind(dispatch, binding, tensor, launch)))
      return failure();

  Size one = shapes.getOne();
  launch.symbols = shapes.getSizes(dispatch.getSizes());
  for (int64_t binding : dispatch.getViews().value_or(ArrayRef<int64_t>())) {
    const Shape &shape = shapes.getShape(tensors[binding]);
    Strided view =
        getView(plan.getPlace(tensors[binding]))
            .value_or(Strided{one.constant(0),
                              getDenseStrides<Size>(shape.physical, one)});
    launch.symbols.push_back(view.offset);
    llvm::append_range(launch.symbols,
                       ArrayRef(view.strides).take_front(shape.logical.size()));
  }
  for (Size symbol : launch.symbols)
    launch.parameters.emplace_back(ParameterSource::Expression, symbol.getId());
  for (Value scalar : dispatch.getScalars())
    launch.parameters.push_back(getScalar(scalar));

  artifact::DispatchT &written = artifact::append(table.dispatches);
  written.once = plan.runsOnce(dispatch);
  for (VariantAttr variant : dispatch.getVariants().getAsRange<VariantAttr>()) {
    auto kernel = symbolTables.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
        dispatch, variant.getKernel());
    if (written.name.empty())
      written.name = getSummary(kernel);
    if (failed(writeVariant(kernel, variant, launch,
                            artifact::append(written.variants))))
      return failure();
  }
  return success();
}

LogicalResult FunctionWriter::write() {
  table.name = function.getName();
  for (auto [index, argument] : llvm::enumerate(function.getArguments())) {
    artifact::ValueT &written = artifact::append(table.arguments);
    written.name = "arg" + std::to_string(index);
    shapes.addArgument(argument, written.name);
    writeValue(argument, function.getArgAttrDict(index), written);
  }
  Block &body = function.front();
  for (Operation &op : body.without_terminator())
    if (failed(shapes.visit(&op)))
      return failure();
  for (auto [index, result] : llvm::enumerate(body.back().getOperands())) {
    artifact::ValueT &written = artifact::append(table.results);
    written.name = "result" + std::to_string(index);
    writeValue(result, function.getResultAttrDict(index), written);
  }

  if (failed(plan.run(function)))
    return failure();
  plan.writeSlots(table);
  for (DispatchOp dispatch : function.getOps<DispatchOp>())
    if (failed(writeDispatch(dispatch)))
      return failure();
  return success();
}

LogicalResult writer::writeFunction(func::FuncOp function, Tables &tables,
                                    SymbolTableCollection &symbolTables,
                                    artifact::FunctionT &table) {
  return FunctionWriter(function, tables, symbolTables, table).write();
}
