// Recognizes `tosa.depthwise_conv2d`.

#include "Match.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace mlir::dwconv;

static void readWindow(tosa::DepthwiseConv2DOp op, ConvSpec &spec) {
  Builder builder(op);
  for (auto [index, axis] :
       llvm::enumerate(std::array{Axis::Height, Axis::Width}))
    spec.window[axis] = {
        .stride = builder.getIndexAttr(op.getStride()[index]),
        .dilation = builder.getIndexAttr(op.getDilation()[index]),
        .low = builder.getIndexAttr(op.getPad()[2 * index]),
        .high = builder.getIndexAttr(op.getPad()[2 * index + 1])};
}

FailureOr<Match> mlir::dwconv::matchTosa(Operation *op) {
  if (isa<tosa::Conv2DOp, tosa::Conv3DOp, tosa::TransposeConv2DOp>(op))
    return leave(op) << "expected groups of channels, got a dense convolution";
  auto conv = dyn_cast<tosa::DepthwiseConv2DOp>(op);
  if (!conv || failed(checkTypes(op, conv.getInput(), conv.getWeight(),
                                 getElementTypeOrSelf(conv.getType()))))
    return failure();
  if (getElementTypeOrSelf(conv.getBias()) !=
      getElementTypeOrSelf(conv.getType()))
    return leave(op) << "expected a bias of the result's type, got "
                     << conv.getBias().getType();
  FailureOr<int64_t> inputZero = conv.getInputZeroPoint();
  FailureOr<int64_t> filterZero = conv.getWeightZeroPoint();
  if (failed(inputZero) || failed(filterZero))
    return leave(op) << "expected constant zero points, got run-time ones";

  using enum Axis;
  Match match{.op = op, .axes = {Batch, Channel, Height, Width}};
  match.input = makeView(conv.getInput(), {Batch, Height, Width, Channel});
  match.filter = makeView(conv.getWeight(), {Height, Width, Channel, Channel});
  match.output = makeView(conv.getOutput(), {Batch, Height, Width, Channel});
  match.addend = makeView(conv.getBias(), {Channel});
  match.spec.multiplier = match.filter.dims.back().extent;
  if (match.spec.multiplier < 1)
    return leave(op) << "expected a static, positive multiplier, got "
                     << conv.getWeight().getType();
  match.spec.inputZeroPoint = static_cast<int32_t>(*inputZero);
  match.spec.filterZeroPoint = static_cast<int32_t>(*filterZero);
  readWindow(conv, match.spec);
  return match;
}
