// The pass that turns dispatches into `gpu.launch_func`. Upstream's analysis
// decides where a kernel may write into the host's destination.

#include "Prepare.h"
#include "dwconv/Conversion/ToHost/Passes.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CONVERTTOLAUNCHES
#include "dwconv/Conversion/ToHost/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::bufferization;

namespace {

/// Writes the launch of one dispatch, whose bindings are memrefs.
class Launcher {
public:
  Launcher(OpBuilder &outer, DispatchOp dispatch,
           const BufferizationOptions &options,
           SymbolTableCollection &symbolTables)
      : builder(dispatch.getLoc(), outer), dispatch(dispatch), options(options),
        symbolTables(symbolTables) {}

  LogicalResult run(ArrayRef<Value> buffers);

private:
  Value flatten(Value buffer, bool isView);
  void launchFirstOf(ArrayRef<Attribute> variants);
  void launch(VariantAttr variant);

  ImplicitLocOpBuilder builder;
  DispatchOp dispatch;
  const BufferizationOptions &options;
  SymbolTableCollection &symbolTables;
  SmallVector<Value> symbols;
  SmallVector<Value> arguments;
};

} // namespace

/// Returns the flat memref that holds `buffer`. For a view, it starts where the
/// allocation does, and the offset and strides join the symbols.
Value Launcher::flatten(Value buffer, bool isView) {
  auto layout = memref::ExtractStridedMetadataOp::create(builder, buffer);
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value one = arith::ConstantIndexOp::create(builder, 1);
  Value end = builder.createOrFold<arith::AddIOp>(layout.getOffset(), one);
  for (auto [size, stride] :
       llvm::zip_equal(layout.getSizes(), layout.getStrides()))
    end = builder.createOrFold<arith::AddIOp>(
        end, builder.createOrFold<arith::MulIOp>(
                 builder.createOrFold<arith::SubIOp>(size, one), stride));
  if (isView) {
    symbols.push_back(layout.getOffset());
    llvm::append_range(symbols, layout.getStrides());
  }
  auto type = cast<MemRefType>(buffer.getType());
  auto flat = MemRefType::get({ShapedType::kDynamic}, type.getElementType(),
                              AffineMap(), type.getMemorySpace());
  Value whole = memref::ReinterpretCastOp::create(
      builder, flat, layout.getBaseBuffer(), builder.getIndexAttr(0),
      ArrayRef<OpFoldResult>{
          arith::MaxSIOp::create(builder, end, zero).getResult()},
      ArrayRef<OpFoldResult>{builder.getIndexAttr(1)});
  return builder.createOrFold<memref::MemorySpaceCastOp>(
      MemRefType::get(flat.getShape(), flat.getElementType()), whole);
}

void Launcher::launch(VariantAttr variant) {
  SmallVector<Value> grid;
  for (AffineExpr count : variant.getGrid().getValue().getResults())
    grid.push_back(affine::expandAffineExpr(builder, builder.getLoc(), count,
                                            {}, symbols));
  auto kernel = symbolTables.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
      dispatch, variant.getKernel());
  SmallVector<Value> threads;
  for (int32_t count :
       kernel.getKnownBlockSize().value_or(ArrayRef<int32_t>{1, 1, 1}))
    threads.push_back(arith::ConstantIndexOp::create(builder, count));

  // Some drivers refuse an empty grid.
  OpBuilder::InsertionGuard guard(builder);
  AffineExpr workgroups =
      llvm::product_of(variant.getGrid().getValue().getResults(),
                       builder.getAffineConstantExpr(1));
  auto constant = dyn_cast<AffineConstantExpr>(workgroups);
  if (!constant || constant.getValue() == 0) {
    Value any = buildCondition(
        builder, IntegerSet::get(0, symbols.size(), workgroups - 1, false),
        symbols);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, any, /*withElseRegion=*/false).thenBlock());
  }
  gpu::LaunchFuncOp::create(
      builder, kernel, gpu::KernelDim3{grid[0], grid[1], grid[2]},
      gpu::KernelDim3{threads[0], threads[1], threads[2]}, Value(), arguments);
}

void Launcher::launchFirstOf(ArrayRef<Attribute> variants) {
  OpBuilder::InsertionGuard restore(builder);
  for (auto variant : llvm::map_range(variants, llvm::CastTo<VariantAttr>)) {
    if (!variant.getGuard())
      return launch(variant);
    auto choice = scf::IfOp::create(
        builder,
        buildCondition(builder, variant.getGuard().getValue(), symbols),
        /*withElseRegion=*/true);
    builder.setInsertionPointToStart(choice.thenBlock());
    launch(variant);
    builder.setInsertionPointToStart(choice.elseBlock());
  }
  cf::AssertOp::create(builder, arith::ConstantIntOp::create(builder, 0, 1),
                       "expected sizes that one of the kernels takes");
}

LogicalResult Launcher::run(ArrayRef<Value> buffers) {
  Location loc = dispatch.getLoc();
  symbols = dispatch.getSizes();
  SmallVector<Value> bound(buffers);
  for (auto [binding, buffer] : llvm::enumerate(bound)) {
    auto type = cast<MemRefType>(buffer.getType());
    bool isView = llvm::is_contained(
        dispatch.getViews().value_or(ArrayRef<int64_t>()), binding);
    // A kernel that was compiled for dense memory gets a dense copy.
    if (!isView && !type.getLayout().isIdentity()) {
      SmallVector<Value> sizes;
      populateDynamicDimSizes(builder, loc, buffer, sizes);
      FailureOr<Value> dense = options.createAlloc(
          builder, loc, MemRefType::Builder(type).setLayout({}), sizes);
      if (failed(dense) ||
          (binding < dispatch.getIns().size() &&
           failed(options.createMemCpy(builder, loc, buffer, *dense))))
        return failure();
      buffer = *dense;
    }
    arguments.push_back(flatten(buffer, isView));
  }
  for (Value symbol : symbols)
    arguments.push_back(
        builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(), symbol));
  llvm::append_range(arguments, dispatch.getScalars());
  launchFirstOf(dispatch.getVariants().getValue());

  for (auto [written, wanted] : llvm::drop_begin(
           llvm::zip_equal(bound, buffers), dispatch.getIns().size()))
    if (written != wanted &&
        failed(options.createMemCpy(builder, loc, written, wanted)))
      return failure();
  return success();
}

namespace {

struct DispatchBufferization
    : BufferizableOpInterface::ExternalModel<DispatchBufferization,
                                             DispatchOp> {
  /// Returns the result that `operand` is the destination of, or null.
  static OpResult getResult(Operation *op, OpOperand &operand) {
    unsigned numIns = cast<DispatchOp>(op).getIns().size();
    unsigned number = operand.getOperandNumber();
    return number < numIns ? nullptr : op->getResult(number - numIns);
  }

  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    return !getResult(op, operand);
  }
  bool bufferizesToMemoryWrite(Operation *op, OpOperand &operand,
                               const AnalysisState &) const {
    return static_cast<bool>(getResult(op, operand));
  }
  AliasingValueList getAliasingValues(Operation *op, OpOperand &operand,
                                      const AnalysisState &) const {
    if (OpResult result = getResult(op, operand))
      return {{result, BufferRelation::Equivalent}};
    return {};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto dispatch = cast<DispatchOp>(op);
    ArrayRef<int64_t> views = dispatch.getViews().value_or(ArrayRef<int64_t>());
    SmallVector<Value> buffers;
    for (auto [binding, tensor] : llvm::enumerate(dispatch.getBindings())) {
      // The host's own tensors are asked for dense, unless the kernel has no
      // need.
      BufferizationOptions asked = options;
      if (llvm::is_contained(views, binding))
        asked.unknownTypeConverterFn =
            BufferizationOptions().unknownTypeConverterFn;
      FailureOr<Value> buffer = getBuffer(rewriter, tensor, asked, state);
      if (failed(buffer))
        return failure();
      buffers.push_back(*buffer);
    }
    if (failed(Launcher(rewriter, dispatch, options, state.getSymbolTables())
                   .run(buffers)))
      return failure();
    replaceOpWithBufferizedValues(
        rewriter, op, ArrayRef(buffers).drop_front(dispatch.getIns().size()));
    return success();
  }
};

struct ConvertToLaunches
    : dwconv::impl::ConvertToLaunchesBase<ConvertToLaunches> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    tensor::registerBufferizableOpInterfaceExternalModels(registry);
    registry.addExtension(+[](MLIRContext *context, DWConvDialect *) {
      DispatchOp::attachInterface<DispatchBufferization>(*context);
    });
  }
  void runOnOperation() override;
};

} // namespace

static LogicalResult checkLaunchable(DispatchOp dispatch) {
  if (dispatch.getRanges())
    return emitError(dispatch.getLoc())
           << "expected tensors within the target's max_binding_bytes, got a "
              "dispatch of a part";
  for (Type type : dispatch.getBindings().getTypes())
    if (auto packed = dyn_cast<PackedType>(type);
        packed && packed.getLayout().isTexture()) {
      InFlightDiagnostic error = emitError(dispatch.getLoc())
                                 << "expected buffers alone, got " << type;
      error.attachNote() << "'packing=none' keeps tensors out of textures";
      return error;
    }
  return success();
}

/// Replaces each packed tensor by the plain one that has its physical shape.
static void makePhysical(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  for (ConstantOp constant : getHostOps<ConstantOp>(module)) {
    rewriter.setInsertionPoint(constant);
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        constant, cast<TypedAttr>(constant.getValue()));
  }
  for (EmptyOp empty : getHostOps<EmptyOp>(module)) {
    rewriter.setInsertionPoint(empty);
    PackedType type = empty.getType();
    PerAxis<AffineExpr> extents;
    unsigned numSymbols = 0;
    for (auto [axis, extent] :
         llvm::zip_equal(type.getLayout().getTypeAxes(), type.getShape()))
      extents[axis] = ShapedType::isStatic(extent)
                          ? rewriter.getAffineConstantExpr(extent)
                          : rewriter.getAffineSymbolExpr(numSymbols++);
    SmallVector<OpFoldResult> sizes;
    for (AffineExpr size : getPhysicalShape(type.getLayout(), extents,
                                            rewriter.getAffineConstantExpr(1)))
      sizes.push_back(getAsOpFoldResult(affine::expandAffineExpr(
          rewriter, empty.getLoc(), size, {}, empty.getDynamicSizes())));
    rewriter.replaceOpWithNewOp<tensor::EmptyOp>(empty, sizes,
                                                 type.getElementType());
  }
  for (DispatchOp dispatch : getHostOps<DispatchOp>(module))
    for (auto [result, out] :
         llvm::zip_equal(dispatch.getResults(), dispatch.getOuts()))
      result.setType(out.getType());
}

/// Returns the dispatches, with the ops that give them their destinations.
static DenseSet<Operation *> findOpsToBufferize(ModuleOp module) {
  DenseSet<Operation *> ops;
  for (DispatchOp dispatch : getHostOps<DispatchOp>(module)) {
    ops.insert(dispatch);
    for (Value tensor : dispatch.getBindings())
      if (isa_and_present<ToTensorOp>(tensor.getDefiningOp()))
        ops.insert(tensor.getDefiningOp());
    for (Operation *user : dispatch->getUsers())
      if (isa<MaterializeInDestinationOp>(user))
        ops.insert(user);
  }
  return ops;
}

/// Gives each dispatch the memref that the host copies its result to, if any,
/// and otherwise memory of its own in place of a `tensor.empty`.
static LogicalResult chooseDestinations(ModuleOp module,
                                        OneShotBufferizationOptions options) {
  DenseSet<Operation *> ops = findOpsToBufferize(module);
  options.opFilter.allowOperation([&](Operation *op) {
    return ops.contains(op) || isa<tensor::EmptyOp>(op);
  });
  IRRewriter rewriter(module.getContext());
  OneShotAnalysisState state(module, options);
  auto onlyForDispatches = [](RewriterBase &rewriter,
                              SubsetInsertionOpInterface op,
                              tensor::EmptyOp empty, Operation *user) {
    return isa<DispatchOp>(user) && isa<MaterializeInDestinationOp>(op)
               ? buildSubsetExtraction(rewriter, op, empty, user)
               : Value();
  };
  if (failed(analyzeOp(module, state)) ||
      failed(eliminateEmptyTensors(rewriter, module, state, onlyForDispatches)))
    return failure();

  for (DispatchOp dispatch : getHostOps<DispatchOp>(module)) {
    rewriter.setInsertionPoint(dispatch);
    for (OpOperand &out : dispatch.getOutsMutable())
      if (auto empty = out.get().getDefiningOp<tensor::EmptyOp>())
        out.set(AllocTensorOp::create(rewriter, empty.getLoc(), empty.getType(),
                                      empty.getDynamicSizes()));
  }
  return success();
}

static LogicalResult convert(ModuleOp module) {
  SmallVector<DispatchOp> dispatches = getHostOps<DispatchOp>(module);
  if (!llvm::all_of(
          dispatches,
          [](DispatchOp op) { return succeeded(checkLaunchable(op)); }) ||
      failed(prepareForHost(module)))
    return failure();
  if (dispatches.empty())
    return success();
  makePhysical(module);
  module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                  UnitAttr::get(module.getContext()));

  OneShotBufferizationOptions options;
  options.allowUnknownOps = true;
  options.unknownTypeConverterFn = [](TensorType type, Attribute space,
                                      const BufferizationOptions &) {
    return getMemRefTypeWithStaticIdentityLayout(type, space);
  };
  if (failed(chooseDestinations(module, options)))
    return failure();
  DenseSet<Operation *> ops = findOpsToBufferize(module);
  options.opFilter.allowOperation([&](Operation *op) {
    return ops.contains(op) || isa<AllocTensorOp>(op);
  });
  BufferizationState state;
  return runOneShotBufferize(module, options, state);
}

void ConvertToLaunches::runOnOperation() {
  if (getOperation()
          .walk([](ModuleOp module) -> WalkResult { return convert(module); })
          .wasInterrupted())
    signalPassFailure();
}
