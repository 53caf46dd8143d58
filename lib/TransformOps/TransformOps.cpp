// Transform-dialect ops, with which a host's script steers dwconv.

#include "dwconv/TransformOps/TransformOps.h"
#include "dwconv/Conversion/Import/Passes.h"
#include "dwconv/Transforms/Packing/Relayout.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "dwconv/TransformOps/TransformOps.h.inc"
#define GET_OP_CLASSES
#include "dwconv/TransformOps/TransformOps.cpp.inc"

using namespace mlir;
using namespace mlir::dwconv;
using transform::ApplyToEachResultList;
using transform::TransformRewriter;
using transform::TransformState;

static DiagnosedSilenceableFailure
refuse(Operation *transform, Operation *payload, const Twine &message) {
  DiagnosedSilenceableFailure failure =
      emitSilenceableFailure(transform, message);
  failure.attachNote(payload->getLoc()) << "applied to this op";
  return failure;
}

DiagnosedSilenceableFailure
TransformImportOp::applyToOne(TransformRewriter &rewriter, Operation *target,
                              ApplyToEachResultList &results,
                              TransformState &) {
  FailureOr<ConvOp> conv = importConvolution(rewriter, target);
  if (failed(conv))
    return refuse(*this, target,
                  "expected a convolution that dwconv takes, got '" +
                      target->getName().getStringRef() + "'");
  results.push_back(*conv);
  return DiagnosedSilenceableFailure::success();
}

/// Returns why `tensor` cannot take `layout`, if it cannot.
static std::optional<std::string>
findLayoutFault(LaidValue tensor, LayoutAttr layout, TargetAttr target) {
  if (!layout)
    return std::nullopt;
  if (!tensor)
    return "expected a convolution with a bias, got one without";
  if (!haveSameAxes(tensor.layout, layout))
    return "expected a layout with the axes of " + tensor.layout.getName() +
           ", got " + layout.getName();
  return layout.isTexture()
             ? findTextureFault(Footprint::of(tensor), layout, target)
             : std::nullopt;
}

DiagnosedSilenceableFailure TransformSetLayoutsOp::applyToOne(
    TransformRewriter &rewriter, Operation *target,
    ApplyToEachResultList &results, TransformState &) {
  auto conv = dyn_cast<ConvOp>(target);
  if (!conv || conv.getState())
    return refuse(*this, target, "expected a 'dwconv.conv' without state");
  ConvSpec spec = conv.getSpec();
  // The first three are in the order of `ConvOperand::Role`.
  std::array tensors = {spec.input, spec.filter, spec.bias,
                        LaidValue{conv.getOutput(), spec.outputLayout}};
  std::array layouts = {getInputAttr(), getFilterAttr(), getBiasAttr(),
                        getOutputAttr()};
  for (auto [tensor, layout] : llvm::zip_equal(tensors, layouts))
    if (std::optional<std::string> fault =
            findLayoutFault(tensor, layout, dwconv::getTarget(conv)))
      return refuse(*this, target, *fault);

  rewriter.setInsertionPoint(conv);
  for (ConvOperand &operand : ConvOperand::getAll(conv))
    if (LayoutAttr layout = layouts[llvm::to_underlying(operand.role)];
        layout && operand.role != ConvOperand::Role::Extra)
      operand.set(rewriter, createRelayout(rewriter, conv.getLoc(),
                                           operand.laid, layout));
  if (getOutputAttr())
    setOutputLayout(rewriter, conv, getOutputAttr());
  results.push_back(conv);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure TransformSetScheduleOp::applyToOne(
    TransformRewriter &rewriter, Operation *target,
    ApplyToEachResultList &results, TransformState &) {
  std::optional<Problem> problem = Problem::describe(target);
  if (!problem)
    return refuse(*this, target,
                  "expected a convolution, a pack or an unpack, got '" +
                      target->getName().getStringRef() + "'");
  if (std::optional<std::string> fault =
          findScheduleFault(*problem, getSchedule(), dwconv::getTarget(target)))
    return refuse(*this, target, *fault);
  rewriter.modifyOpInPlace(
      target, [&] { target->setAttr(getScheduleAttrName(), getSchedule()); });
  results.push_back(target);
  return DiagnosedSilenceableFailure::success();
}

namespace {

struct Extension : transform::TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)
  using Base::Base;

  void init() {
    declareDependentDialect<DWConvDialect>();
    declareGeneratedDialect<linalg::LinalgDialect>();
    declareGeneratedDialect<math::MathDialect>();
    registerTransformOps<
#define GET_OP_LIST
#include "dwconv/TransformOps/TransformOps.cpp.inc"
        >();
  }
};

} // namespace

void dwconv::registerTransformOps(DialectRegistry &registry) {
  registry.addExtensions<Extension>();
}
