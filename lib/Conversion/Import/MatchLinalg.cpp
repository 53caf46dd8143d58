// Recognizes a linalg convolution by its indexing maps and its body, so that a
// named op and its generic form are one case.

#include "Body.h"
#include "Match.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dwconv;

//===----------------------------------------------------------------------===//
// The loops
//===----------------------------------------------------------------------===//

namespace {

/// A loop, times a positive constant.
struct Term {
  unsigned loop = 0;
  int64_t step = 1;
};

/// An input dimension indexed by `output * stride + tap * dilation`.
struct Slide {
  Term output;
  std::optional<Term> tap;
};

/// The part that each loop plays.
struct Roles {
  std::optional<unsigned> batch;
  std::optional<unsigned> group;
  std::optional<unsigned> groupInput;
  std::optional<unsigned> groupOutput;
  SmallVector<Slide> slides;
};

struct Maps {
  AffineMap input;
  AffineMap filter;
  AffineMap output;
};

} // namespace

static std::optional<Term> matchTerm(AffineExpr expr) {
  if (auto loop = dyn_cast<AffineDimExpr>(expr))
    return Term{loop.getPosition()};
  auto product = dyn_cast<AffineBinaryOpExpr>(expr);
  if (expr.getKind() != AffineExprKind::Mul)
    return std::nullopt;
  auto loop = dyn_cast<AffineDimExpr>(product.getLHS());
  auto step = dyn_cast<AffineConstantExpr>(product.getRHS());
  if (!loop || !step || step.getValue() < 1)
    return std::nullopt;
  return Term{loop.getPosition(), step.getValue()};
}

static std::optional<Slide> matchSlide(AffineExpr expr, const Maps &maps) {
  if (expr.getKind() != AffineExprKind::Add)
    return std::nullopt;
  std::optional<Term> output =
      matchTerm(cast<AffineBinaryOpExpr>(expr).getLHS());
  std::optional<Term> tap = matchTerm(cast<AffineBinaryOpExpr>(expr).getRHS());
  if (!output || !tap)
    return std::nullopt;
  if (maps.filter.isFunctionOfDim(output->loop))
    std::swap(output, tap);
  if (maps.filter.isFunctionOfDim(output->loop) ||
      !maps.output.isFunctionOfDim(output->loop) ||
      !maps.filter.isFunctionOfDim(tap->loop) ||
      maps.output.isFunctionOfDim(tap->loop))
    return std::nullopt;
  return Slide{*output, tap};
}

static bool assignOnce(std::optional<unsigned> &role, unsigned loop) {
  return !std::exchange(role, loop);
}

/// Gives roles to the loops in one of the input's indices.
static bool assignRoles(AffineExpr expr, const Maps &maps, Roles &roles) {
  if (std::optional<Slide> slide = matchSlide(expr, maps)) {
    roles.slides.push_back(*slide);
    return true;
  }
  std::optional<Term> term = matchTerm(expr);
  if (!term)
    return false;
  bool inOutput = maps.output.isFunctionOfDim(term->loop);
  if (maps.filter.isFunctionOfDim(term->loop))
    return term->step == 1 &&
           assignOnce(inOutput ? roles.group : roles.groupInput, term->loop);
  // Folding unit dimensions away leaves spatial axes that have no tap.
  if (term->step == 1 && !roles.batch)
    roles.batch = term->loop;
  else
    roles.slides.push_back({*term});
  return inOutput;
}

static std::optional<Roles> matchRoles(const Maps &maps) {
  if (!maps.filter.isProjectedPermutation() ||
      !maps.output.isProjectedPermutation())
    return std::nullopt;
  Roles roles;
  for (AffineExpr expr : maps.input.getResults())
    if (!assignRoles(expr, maps, roles))
      return std::nullopt;
  for (unsigned loop : llvm::seq(maps.input.getNumDims())) {
    int64_t uses =
        llvm::count_if(maps.input.getResults(), [&](AffineExpr expr) {
          return expr.isFunctionOfDim(loop);
        });
    bool isGroupOutput = uses == 0 && maps.filter.isFunctionOfDim(loop) &&
                         maps.output.isFunctionOfDim(loop) &&
                         assignOnce(roles.groupOutput, loop);
    if (uses != 1 && !isGroupOutput)
      return std::nullopt;
  }
  return roles;
}

/// Returns each loop's extent, from whichever operand has it static.
static SmallVector<int64_t> getLoopExtents(linalg::LinalgOp op) {
  SmallVector<int64_t> extents(op.getNumLoops(), ShapedType::kDynamic);
  for (OpOperand &operand : op->getOpOperands())
    for (auto [expr, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   op.getShape(&operand)))
      if (auto loop = dyn_cast<AffineDimExpr>(expr);
          loop && ShapedType::isStatic(extent))
        extents[loop.getPosition()] = extent;
  return extents;
}

//===----------------------------------------------------------------------===//
// The views
//===----------------------------------------------------------------------===//

/// Labels an operand by the loops that index it.
static View labelOperand(Value operand, AffineMap map, ArrayRef<Dim> loops) {
  View view{operand};
  ArrayRef<int64_t> shape = cast<ShapedType>(operand.getType()).getShape();
  for (auto [expr, extent] : llvm::zip_equal(map.getResults(), shape)) {
    Dim dim{.extent = extent};
    expr.walk([&](AffineExpr part) {
      if (auto loop = dyn_cast<AffineDimExpr>(part))
        dim.axis = loops[loop.getPosition()].axis;
    });
    if (auto loop = dyn_cast<AffineDimExpr>(expr))
      dim.extent = loops[loop.getPosition()].extent;
    view.dims.push_back(dim);
  }
  return view;
}

/// Drops the spatial axes that have one position and one tap. torch-mlir adds
/// such an axis to a 1D convolution, where it would be the contiguous one.
static void dropTrivialSlides(Roles &roles, Value input, AffineMap map,
                              ArrayRef<Dim> loops) {
  ArrayRef<int64_t> shape = cast<ShapedType>(input.getType()).getShape();
  SmallVector<Slide> kept =
      llvm::filter_to_vector(roles.slides, [&](const Slide &slide) {
        const AffineExpr *expr =
            llvm::find_if(map.getResults(), [&](AffineExpr expr) {
              return expr.isFunctionOfDim(slide.output.loop);
            });
        return shape[expr - map.getResults().begin()] != 1 ||
               !loops[slide.output.loop].isUnit() ||
               (slide.tap && !loops[slide.tap->loop].isUnit());
      });
  if (kept.empty())
    kept.push_back(roles.slides.back());
  roles.slides = kept;
}

/// Fills in the axes, the window and the views of `match`.
static void labelOperands(const Roles &roles, const Maps &maps, Dims loops,
                          Match &match) {
  auto label = [&](std::optional<unsigned> loop, Axis axis) {
    if (loop)
      loops[*loop].axis = axis;
  };
  label(roles.batch, Axis::Batch);
  label(roles.group, Axis::Channel);
  label(roles.groupOutput, Axis::Channel);
  if (roles.batch)
    match.axes.push_back(Axis::Batch);
  match.axes.push_back(Axis::Channel);
  Builder builder(match.op);
  for (auto [slide, axis] :
       llvm::zip_equal(roles.slides,
                       ArrayRef(kSpatialAxes).take_back(roles.slides.size()))) {
    match.axes.push_back(axis);
    label(slide.output.loop, axis);
    if (slide.tap)
      label(slide.tap->loop, axis);
    match.spec.window[axis] = {
        .stride = builder.getIndexAttr(slide.output.step),
        .dilation = builder.getIndexAttr(slide.tap ? slide.tap->step : 1),
        .low = builder.getIndexAttr(0),
        .high = builder.getIndexAttr(0)};
  }
  label(roles.groupInput, Axis::GroupInput);
  match.filter = labelOperand(match.filter.value, maps.filter, loops);
  label(roles.groupInput, Axis::Channel);
  match.input = labelOperand(match.input.value, maps.input, loops);
  match.output = labelOperand(match.output.value, maps.output, loops);
  match.addend = {match.addend.value, match.output.dims};
}

/// Whether an operand holds the channels of each group together. `member` is
/// the loop over a group's channels.
static bool keepsGroupsTogether(const View &view, AffineMap map, unsigned group,
                                std::optional<unsigned> member) {
  if (!member)
    return true;
  auto find = [&](unsigned loop) {
    return llvm::find(map.getResults(),
                      getAffineDimExpr(loop, map.getContext())) -
           map.getResults().begin();
  };
  return view.dims[find(group)].isUnit() || view.dims[find(*member)].isUnit() ||
         (find(group) < find(*member) && view.isRowMajor());
}

/// Returns the order of dimensions that puts `member` right after `group`.
static SmallVector<int64_t> gatherGroups(AffineMap map, unsigned group,
                                         unsigned member) {
  SmallVector<int64_t> order;
  for (unsigned dim : llvm::seq(map.getNumResults())) {
    if (map.getDimPosition(dim) != member)
      order.push_back(dim);
    if (map.getDimPosition(dim) == group)
      order.push_back(
          map.getResultPosition(getAffineDimExpr(member, map.getContext()))
              .value_or(0));
  }
  return order;
}

static LogicalResult matchLoops(linalg::LinalgOp op, const Maps &maps,
                                Match &match) {
  std::optional<Roles> roles = matchRoles(maps);
  if (!roles)
    return leave(op) << "expected the indexing maps of a convolution, got "
                     << op.getIndexingMaps();
  if (!roles->group)
    return leave(op) << "expected groups of channels, got a dense convolution";
  unsigned group = *roles->group;
  Dims loops = llvm::map_to_vector(
      getLoopExtents(op), [](int64_t extent) { return Dim{.extent = extent}; });
  for (std::optional<unsigned> member : {roles->groupInput, roles->groupOutput})
    if (member && loops[*member].extent < 1)
      return leave(op)
             << "expected groups of a static, positive size, got the filter "
             << match.filter.value.getType();
  dropTrivialSlides(*roles, match.input.value, maps.input, loops);
  if (roles->slides.size() > kSpatialAxes.size() ||
      maps.filter.getNumResults() > kAxes.size())
    return leave(op) << "expected at most 3 spatial axes, got "
                     << match.input.value.getType();

  labelOperands(*roles, maps, loops, match);
  if (!keepsGroupsTogether(match.input, maps.input, group, roles->groupInput) ||
      !keepsGroupsTogether(match.output, maps.output, group,
                           roles->groupOutput))
    return leave(op) << "expected each group's channels to lie together, got "
                     << op.getIndexingMaps();
  if (std::optional<unsigned> member = roles->groupOutput) {
    match.spec.multiplier = loops[*member].extent;
    if (!keepsGroupsTogether(match.filter, maps.filter, group, member))
      match.filterOrder = gatherGroups(maps.filter, group, *member);
  }
  return success();
}

/// Whether an index of `operand` adds loops together, as a window does.
static bool hasWindow(linalg::LinalgOp op, OpOperand *operand) {
  return llvm::any_of(
      op.getMatchingIndexingMap(operand).getResults(),
      [](AffineExpr expr) { return expr.getKind() == AffineExprKind::Add; });
}

FailureOr<Match> mlir::dwconv::matchLinalg(Operation *candidate,
                                           Evaluator &evaluator) {
  auto op = dyn_cast<linalg::LinalgOp>(candidate);
  if (!op || op.getNumReductionLoops() == 0 || op.getNumDpsInits() != 1)
    return failure();
  // Without a window and a product there is no convolution to remark on.
  if (llvm::none_of(
          op.getDpsInputOperands(),
          [&](OpOperand *operand) { return hasWindow(op, operand); }) ||
      llvm::none_of(*op.getBlock(),
                    llvm::IsaPred<arith::MulFOp, arith::MulIOp, math::FmaOp>))
    return failure();
  std::optional<std::array<Factor, 2>> factors = matchProduct(op);
  if (!factors)
    return leave(op) << "expected a body that adds a product to 'outs', got "
                        "other arithmetic";
  auto [input, filter] = *factors;
  if (hasWindow(op, filter.operand))
    std::swap(input, filter);
  if (!hasWindow(op, input.operand) ||
      !isa<ShapedType>(filter.operand->get().getType()))
    return failure();

  OpOperand *init = op.getDpsInitOperand(0);
  if (failed(checkTypes(op, input.operand->get(), filter.operand->get(),
                        getElementTypeOrSelf(init->get()))))
    return failure();
  std::optional<int32_t> inputZero =
      evaluateZeroPoint(op, input.zeroPoint, evaluator);
  std::optional<int32_t> filterZero =
      evaluateZeroPoint(op, filter.zeroPoint, evaluator);
  if (!inputZero || !filterZero)
    return leave(op) << "expected constant zero points, got run-time ones";

  Match match{.op = op,
              .input = {input.operand->get()},
              .filter = {filter.operand->get()},
              .output = {op->getResult(0)},
              .addend = {init->get()},
              .spec = {.inputZeroPoint = *inputZero,
                       .filterZeroPoint = *filterZero,
                       .inputUnsigned = input.isUnsigned,
                       .filterUnsigned = filter.isUnsigned}};
  Maps maps{op.getMatchingIndexingMap(input.operand),
            op.getMatchingIndexingMap(filter.operand),
            op.getMatchingIndexingMap(init)};
  if (failed(matchLoops(op, maps, match)))
    return failure();
  return match;
}
