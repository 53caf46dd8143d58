// The pass that replaces dispatches by an embedded artifact, and calls of the
// functions in dwconv-c/Host.h.

#include "Outline.h"
#include "dwconv/Compiler/Writer.h"
#include "dwconv/Conversion/ToHost/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "llvm/Support/xxhash.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CONVERTTORUNTIME
#include "dwconv/Conversion/ToHost/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// The start of one call, which is written once the artifact is known.
struct Opening {
  UnrealizedConversionCastOp placeholder;
  int64_t function;
};

class Converter {
public:
  explicit Converter(ModuleOp module)
      : module(module), symbols(module),
        builder(module.getLoc(), module.getContext()),
        standalone(ModuleOp::create(module.getLoc())),
        standaloneSymbols(*standalone) {}

  LogicalResult run();

private:
  void dropDestinations();
  void moveKernels();
  void replace(const Run &run);
  void passArgument(Value call, Value argument);
  Value takeResult(Value call, OpResult result);
  void embed(ArrayRef<uint8_t> artifact);
  func::CallOp callHost(const Twine &name, ValueRange operands,
                        TypeRange results = {});
  Value eraseRank(Value memref);

  ModuleOp module;
  SymbolTable symbols;
  ImplicitLocOpBuilder builder;
  /// The module that becomes the artifact.
  OwningOpRef<ModuleOp> standalone;
  SymbolTable standaloneSymbols;
  SmallVector<Opening> openings;
};

} // namespace

static std::string getSpelling(Type type) {
  std::string spelling;
  llvm::raw_string_ostream(spelling) << getElementTypeOrSelf(type);
  return spelling;
}

func::CallOp Converter::callHost(const Twine &name, ValueRange operands,
                                 TypeRange results) {
  std::string symbol = ("dwconv_host_" + name).str();
  if (!symbols.lookup(symbol)) {
    auto declaration = func::FuncOp::create(
        module.getLoc(), symbol,
        builder.getFunctionType(operands.getTypes(), results));
    declaration.setPrivate();
    symbols.insert(declaration);
  }
  return func::CallOp::create(builder, symbol, results, operands);
}

Value Converter::eraseRank(Value memref) {
  auto type =
      UnrankedMemRefType::get(getElementTypeOrSelf(memref), Attribute());
  return memref::CastOp::create(builder, type, memref);
}

void Converter::passArgument(Value call, Value argument) {
  Type type = argument.getType();
  if (auto tensor = dyn_cast<TensorType>(type)) {
    // Any strides will do, so bufferization never has to copy.
    Value buffer = bufferization::ToBufferOp::create(
        builder, bufferization::getMemRefTypeWithFullyDynamicLayout(tensor),
        argument, /*read_only=*/true);
    callHost("pass_" + getSpelling(type), {call, eraseRank(buffer)});
  } else if (type.isFloat()) {
    callHost("pass_real", {call, argument});
  } else {
    Value integer = convertScalarToDtype(builder, builder.getLoc(), argument,
                                         builder.getI64Type(), false);
    callHost("pass_integer", {call, integer});
  }
}

Value Converter::takeResult(Value call, OpResult result) {
  auto type = cast<RankedTensorType>(result.getType());
  SmallVector<Value> sizes = tensor::createDynamicDimValues(
      builder, builder.getLoc(), getFirstDestination(result));
  Value buffer = memref::AllocOp::create(
      builder, MemRefType::get(type.getShape(), type.getElementType()), sizes);
  callHost("take_" + getSpelling(type), {call, eraseRank(buffer)});
  return bufferization::ToTensorOp::create(
      builder, type, buffer, /*restrict=*/true, /*writable=*/true);
}

/// Erases `op` if nothing uses it, and then the operands that only it used.
static void eraseIfUnused(Operation *op) {
  if (!op->use_empty())
    return;
  llvm::SmallSetVector<Operation *, 4> producers;
  for (Value operand : op->getOperands())
    if (isa_and_present<arith::ConstantOp, tensor::EmptyOp, ConstantOp,
                        EmptyOp>(operand.getDefiningOp()))
      producers.insert(operand.getDefiningOp());
  op->erase();
  for (Operation *producer : producers)
    if (producer->use_empty())
      producer->erase();
}

void Converter::replace(const Run &run) {
  Outlined outlined = outline(run, "layer" + std::to_string(openings.size()));
  if (!outlined.results.empty()) {
    builder.setInsertionPointAfter(run.back());
    builder.setLoc(run.back()->getLoc());
    auto placeholder = UnrealizedConversionCastOp::create(
        builder, builder.getI64Type(), ValueRange());
    openings.push_back({placeholder, std::ssize(openings)});
    standaloneSymbols.insert(outlined.function.release());
    Value call = placeholder.getResult(0);
    for (Value argument : outlined.arguments)
      passArgument(call, argument);
    for (OpResult result : outlined.results)
      result.replaceUsesWithIf(takeResult(call, result), [&](OpOperand &use) {
        return !run.contains(use.getOwner());
      });
    callHost("end", call);
  }
  for (Operation *dispatch : llvm::reverse(run))
    eraseIfUnused(dispatch);
}

void Converter::moveKernels() {
  for (DispatchOp dispatch : getHostOps<DispatchOp>(module)) {
    for (VariantAttr variant :
         dispatch.getVariants().getAsRange<VariantAttr>()) {
      if (Operation *kernels =
              symbols.lookup(variant.getKernel().getRootReference())) {
        symbols.remove(kernels);
        kernels->remove();
        standaloneSymbols.insert(kernels);
      }
    }
  }
}

void Converter::embed(ArrayRef<uint8_t> artifact) {
  auto type = MemRefType::get({std::ssize(artifact)}, builder.getI8Type());
  auto bytes = DenseElementsAttr::get(
      RankedTensorType::get(type.getShape(), type.getElementType()), artifact);
  builder.clearInsertionPoint();
  StringAttr name = symbols.insert(
      memref::GlobalOp::create(builder, module.getLoc(), "dwconv_artifact",
                               builder.getStringAttr("private"), type, bytes,
                               /*constant=*/true, /*alignment=*/nullptr));
  auto key = static_cast<int64_t>(llvm::xxh3_64bits(artifact));
  for (auto [placeholder, function] : openings) {
    builder.setInsertionPoint(placeholder);
    builder.setLoc(placeholder.getLoc());
    SmallVector<Value> operands = {
        arith::ConstantIntOp::create(builder, key, 64),
        eraseRank(memref::GetGlobalOp::create(builder, type, name)),
        arith::ConstantIntOp::create(builder, function, 64)};
    placeholder->replaceAllUsesWith(
        callHost("begin", operands, builder.getI64Type()));
    placeholder.erase();
  }
}

/// Results get new memory, so the host's destinations need not be uploaded.
void Converter::dropDestinations() {
  for (DispatchOp dispatch : getHostOps<DispatchOp>(module)) {
    builder.setInsertionPoint(dispatch);
    for (OpOperand &out : dispatch.getOutsMutable()) {
      Type type = out.get().getType();
      bool continuesChain =
          dispatch.getRanges() && out.get().getDefiningOp<DispatchOp>();
      if (isa<TensorType>(type) &&
          !out.get().getDefiningOp<tensor::EmptyOp>() && !continuesChain)
        out.set(tensor::EmptyOp::create(
            builder, type,
            tensor::createDynamicDimValues(builder, dispatch.getLoc(),
                                           getFirstDestination(out.get()))));
    }
  }
}

LogicalResult Converter::run() {
  if (failed(prepareForHost(module)))
    return failure();
  dropDestinations();
  std::vector<Run> runs = findRuns(module);
  moveKernels();
  // Last to first, so that a run knows all that later ones need of it.
  for (const Run &run : llvm::reverse(runs))
    replace(run);

  StringRef target = DWConvDialect::TargetAttrHelper::getNameStr();
  (*standalone)->setAttr(target, getTarget(module));
  module->removeAttr(target);
  if (openings.empty())
    return success();
  FailureOr<artifact::ArtifactT> written = writeArtifact(*standalone);
  if (failed(written))
    return failure();
  embed(artifact::serialize(*written));
  return success();
}

namespace {

struct ConvertToRuntime : dwconv::impl::ConvertToRuntimeBase<ConvertToRuntime> {
  void runOnOperation() override {
    if (getOperation()
            .walk([](ModuleOp module) -> WalkResult {
              return Converter(module).run();
            })
            .wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
