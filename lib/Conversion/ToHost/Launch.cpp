// Bufferizes a dispatch into `gpu.launch_func`.

#include "Launch.h"
#include "Prepare.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/IR/IntegerSet.h"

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

} // namespace

void mlir::dwconv::registerLaunches(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, DWConvDialect *) {
    DispatchOp::attachInterface<DispatchBufferization>(*context);
  });
}
