// The pass that turns dispatches into `gpu.launch_func`. Upstream's analysis
// decides where a kernel may write into the host's destination.

#include "Launch.h"
#include "Prepare.h"
#include "dwconv/Conversion/ToHost/Passes.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CONVERTTOLAUNCHES
#include "dwconv/Conversion/ToHost/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::bufferization;

namespace {

struct ConvertToLaunches
    : dwconv::impl::ConvertToLaunchesBase<ConvertToLaunches> {
  using Base::Base;
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    tensor::registerBufferizableOpInterfaceExternalModels(registry);
    registerLaunches(registry);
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
      if (auto source = tensor.getDefiningOp<ToTensorOp>();
          source && source.getRestrict())
        ops.insert(source);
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

/// Bufferizes the dispatches, and leaves the rest for the host to bufferize.
static LogicalResult bufferizeDispatches(ModuleOp module) {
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
  DenseSet<Operation *> hostsOwn;
  for (ToTensorOp op : getHostOps<ToTensorOp>(module))
    if (!op.getRestrict())
      hostsOwn.insert(op);
  BufferizationState state;
  if (failed(runOneShotBufferize(module, options, state)))
    return failure();
  // The analysis has ruled out conflicts on the results, and the host's own
  // would refuse them unless they said so.
  for (ToTensorOp op : getHostOps<ToTensorOp>(module))
    if (!hostsOwn.contains(op))
      op.setRestrict(true);
  return success();
}

static LogicalResult convert(ModuleOp module, bool bufferize) {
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

  return bufferize ? bufferizeDispatches(module) : success();
}

void ConvertToLaunches::runOnOperation() {
  if (getOperation()
          .walk([&](ModuleOp module) -> WalkResult {
            return convert(module, bufferize);
          })
          .wasInterrupted())
    signalPassFailure();
}
