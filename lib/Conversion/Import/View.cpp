// Carries axis labels across reshapes and indexing maps, and turns a labeled
// tensor into a laid one.

#include "View.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

static ArrayRef<int64_t> getShape(Value tensor) {
  return cast<RankedTensorType>(tensor.getType()).getShape();
}

static int64_t multiplyExtents(int64_t a, int64_t b) {
  int64_t product = 0;
  if (ShapedType::isDynamic(a) || ShapedType::isDynamic(b) ||
      llvm::MulOverflow(a, b, product))
    return ShapedType::kDynamic;
  return product;
}

/// Drops the units, and merges neighbors that have one label.
static Dims mergeRuns(ArrayRef<Dim> dims) {
  Dims runs;
  for (const Dim &dim : dims) {
    if (dim.isUnit())
      continue;
    if (!runs.empty() && runs.back().axis == dim.axis)
      runs.back().extent = multiplyExtents(runs.back().extent, dim.extent);
    else
      runs.push_back(dim);
  }
  return runs;
}

SmallVector<Axis> View::getAxes() const {
  llvm::SmallSetVector<Axis, kAxes.size()> axes;
  for (const Dim &dim : dims)
    if (dim.axis && !dim.isUnit())
      axes.insert(*dim.axis);
  return llvm::to_vector(axes);
}

int64_t View::getExtent(Axis axis) const {
  int64_t extent = 1;
  for (const Dim &dim : dims)
    if (dim.axis == axis)
      extent = multiplyExtents(extent, dim.extent);
  return extent;
}

bool View::isRowMajor() const {
  return mergeRuns(dims).size() == getAxes().size();
}

View mlir::dwconv::makeView(Value value, ArrayRef<std::optional<Axis>> axes) {
  View view{value};
  for (auto [axis, extent] : llvm::zip_equal(axes, getShape(value)))
    view.dims.push_back({axis, extent});
  return view;
}

//===----------------------------------------------------------------------===//
// Reshapes
//===----------------------------------------------------------------------===//

/// Labels `shape`, which splits the single `run`. One extent at most may be
/// dynamic, so that the split can be rebuilt from the run's extent.
static std::optional<Dims> splitRun(const Dim &run, ArrayRef<int64_t> shape) {
  if (llvm::count_if(shape, ShapedType::isDynamic) > 1)
    return std::nullopt;
  if (shape.size() == 1 && ShapedType::isDynamic(shape.front()))
    return Dims{run};
  return llvm::map_to_vector(
      shape, [&](int64_t extent) { return Dim{run.axis, extent}; });
}

/// Labels `shape`, which holds the same elements as `dims` in the same order.
static std::optional<Dims> relabel(ArrayRef<Dim> dims,
                                   ArrayRef<int64_t> shape) {
  Dims runs = mergeRuns(dims);
  if (runs.empty()) {
    const Dim *labeled =
        llvm::find_if(dims, [](const Dim &dim) { return dim.axis; });
    return Dims(shape.size(), labeled == dims.end() ? Dim() : *labeled);
  }
  if (runs.size() == 1)
    return splitRun(runs.front(), shape);
  if (llvm::count_if(shape, ShapedType::isDynamic) > 1)
    return std::nullopt;

  Dims result;
  Dim *run = runs.begin();
  for (int64_t extent : shape) {
    if (extent == 1) {
      result.emplace_back();
      continue;
    }
    if (run == runs.end())
      return std::nullopt;
    result.push_back({run->axis, extent});
    if (extent == run->extent)
      ++run;
    else if (extent > 0 && run->extent > 0 && run->extent % extent == 0)
      run->extent /= extent;
    else
      return std::nullopt;
  }
  return run == runs.end() ? std::optional(result) : std::nullopt;
}

/// Relabels each group of a reassociation on its own.
static std::optional<Dims>
relabelGroups(ArrayRef<Dim> dims, ArrayRef<int64_t> shape,
              ArrayRef<ReassociationIndices> groups) {
  if (groups.empty())
    return relabel(dims, shape);
  bool expands = dims.size() < shape.size();
  Dims result;
  for (auto [index, group] : llvm::enumerate(groups)) {
    std::optional<Dims> part =
        expands
            ? relabel(dims[index], shape.slice(group.front(), group.size()))
            : relabel(dims.slice(group.front(), group.size()), shape[index]);
    if (!part)
      return std::nullopt;
    result.append(*part);
  }
  return result;
}

bool mlir::dwconv::isReshape(Operation *op) {
  return isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tosa::ReshapeOp>(op);
}

std::optional<View> mlir::dwconv::viewAcross(Operation *reshape,
                                             const View &view, Value other) {
  auto type = dyn_cast<RankedTensorType>(other.getType());
  if (!type || type.getEncoding())
    return std::nullopt;
  ArrayRef<int64_t> shape = type.getShape();
  std::optional<Dims> dims =
      TypeSwitch<Operation *, std::optional<Dims>>(reshape)
          .Case<tensor::CollapseShapeOp, tensor::ExpandShapeOp>([&](auto op) {
            return relabelGroups(view.dims, shape,
                                 op.getReassociationIndices());
          })
          .Case([&](tensor::CastOp) {
            Dims refined = view.dims;
            for (auto [dim, extent] : llvm::zip_equal(refined, shape))
              if (ShapedType::isDynamic(dim.extent))
                dim.extent = extent;
            return refined;
          })
          .Default([&](Operation *) { return relabel(view.dims, shape); });
  if (!dims)
    return std::nullopt;
  return View{other, *dims};
}

//===----------------------------------------------------------------------===//
// Indexing maps
//===----------------------------------------------------------------------===//

std::optional<Dims>
mlir::dwconv::labelLoops(const View &view, AffineMap map,
                         const llvm::SmallBitVector &unitLoops) {
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return std::nullopt;
  Dims loops(map.getNumDims());
  llvm::SmallBitVector covered = unitLoops;
  for (auto [expr, dim] : llvm::zip_equal(map.getResults(), view.dims)) {
    if (auto loop = dyn_cast<AffineDimExpr>(expr)) {
      loops[loop.getPosition()] = dim;
      covered.set(loop.getPosition());
    }
  }
  // Indexing the view again refuses loops that split an axis in another order.
  std::optional<View> again = viewOperand(loops, map, view.value);
  if (!covered.all() || !again ||
      mergeRuns(again->dims) != mergeRuns(view.dims))
    return std::nullopt;
  return loops;
}

std::optional<View> mlir::dwconv::viewOperand(const Dims &loops, AffineMap map,
                                              Value operand) {
  View view{operand};
  if (operand.getType().isIntOrIndexOrFloat())
    return view;
  auto type = dyn_cast<RankedTensorType>(operand.getType());
  if (!type || type.getEncoding() ||
      !map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return std::nullopt;

  PerAxis<SmallVector<unsigned>> held;
  for (auto [expr, extent] :
       llvm::zip_equal(map.getResults(), type.getShape())) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    if (!loop && extent != 1)
      return std::nullopt;
    Dim dim = loop ? loops[loop.getPosition()] : Dim();
    if (ShapedType::isDynamic(dim.extent))
      dim.extent = extent;
    if (loop && dim.axis && !loops[loop.getPosition()].isUnit())
      held[*dim.axis].push_back(loop.getPosition());
    view.dims.push_back(dim);
  }
  for (Axis axis : kAxes) {
    size_t parts = llvm::count_if(loops, [&](const Dim &loop) {
      return loop.axis == axis && !loop.isUnit();
    });
    if (!held[axis].empty() &&
        (held[axis].size() != parts || !llvm::is_sorted(held[axis])))
      return std::nullopt;
  }
  return view.isRowMajor() ? std::optional(view) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Layouts
//===----------------------------------------------------------------------===//

namespace {

/// Dimensions gathered into groups, each of which collapses to one axis.
struct Grouping {
  SmallVector<Axis> axes;
  SmallVector<ReassociationIndices> groups;
};

} // namespace

/// Groups `dims` by axis. A unit dimension stands for its axis if that is
/// `wanted` and has no other place; otherwise it joins a neighbor.
static Grouping groupByAxis(const View &view, ArrayRef<Axis> wanted) {
  SmallVector<Axis> placed = view.getAxes();
  Grouping grouping;
  ReassociationIndices leading;
  for (auto [index, dim] : llvm::enumerate(view.dims)) {
    std::optional<Axis> current;
    if (!grouping.axes.empty())
      current = grouping.axes.back();
    bool insideSplit =
        llvm::any_of(llvm::drop_begin(view.dims, index), [&](const Dim &next) {
          return !next.isUnit() && next.axis == current;
        });
    bool opens = dim.isUnit() ? dim.axis && !insideSplit &&
                                    llvm::is_contained(wanted, *dim.axis) &&
                                    !llvm::is_contained(placed, *dim.axis)
                              : dim.axis != current;
    if (opens && dim.axis) {
      placed.push_back(*dim.axis);
      grouping.axes.push_back(*dim.axis);
      grouping.groups.push_back(std::exchange(leading, {}));
    }
    (grouping.groups.empty() ? leading : grouping.groups.back())
        .push_back(static_cast<int64_t>(index));
  }
  return grouping;
}

LayoutAttr mlir::dwconv::getLayout(const View &view, ArrayRef<Axis> required) {
  SmallVector<Axis> present = groupByAxis(view, required).axes;
  SmallVector<Axis> order = llvm::filter_to_vector(
      required, [&](Axis axis) { return !llvm::is_contained(present, axis); });
  order.append(present);
  return LayoutAttr::getPlain(view.value.getContext(), order);
}

/// Returns the reassociation between `layout` and its last `rank` axes.
static SmallVector<ReassociationIndices> groupLeadingAxes(LayoutAttr layout,
                                                          size_t rank) {
  SmallVector<ReassociationIndices> groups(rank);
  auto all = static_cast<int64_t>(layout.getOrder().size());
  int64_t extra = all - static_cast<int64_t>(rank);
  for (int64_t dim = 0; rank != 0 && dim < all; ++dim)
    groups[std::max<int64_t>(dim - extra, 0)].push_back(dim);
  return groups;
}

static Value castTo(OpBuilder &builder, Location loc, Value value,
                    ArrayRef<int64_t> shape) {
  auto type = cast<RankedTensorType>(value.getType()).clone(shape);
  return builder.createOrFold<tensor::CastOp>(loc, type, value);
}

static Value collapse(OpBuilder &builder, Location loc, Value value,
                      ArrayRef<ReassociationIndices> groups) {
  if (groups.size() == getShape(value).size())
    return value;
  return builder.createOrFold<tensor::CollapseShapeOp>(loc, value, groups);
}

/// Expands `value` to `shape`, after casting it to what `shape` collapses to.
static Value expand(OpBuilder &builder, Location loc, Value value,
                    ArrayRef<int64_t> shape,
                    ArrayRef<ReassociationIndices> groups) {
  auto type = cast<RankedTensorType>(value.getType()).clone(shape);
  value = castTo(
      builder, loc, value,
      tensor::CollapseShapeOp::inferCollapsedType(type, groups).getShape());
  if (groups.size() == shape.size())
    return value;
  return builder.createOrFold<tensor::ExpandShapeOp>(loc, type, value, groups);
}

static SmallVector<int64_t> getKnownShape(const View &view) {
  return llvm::map_to_vector(view.dims,
                             [](const Dim &dim) { return dim.extent; });
}

LaidValue mlir::dwconv::reshapeToLayout(OpBuilder &builder, Location loc,
                                        const View &view, LayoutAttr layout) {
  if (view.value.getType().isIntOrFloat())
    return {view.value, layout};
  Grouping grouping = groupByAxis(view, layout.getOrder());
  Value value = castTo(builder, loc, view.value, getKnownShape(view));
  value = collapse(builder, loc, value, grouping.groups);
  SmallVector<int64_t> shape = llvm::map_to_vector(
      layout.getOrder(), [&](Axis axis) { return view.getExtent(axis); });
  return {expand(builder, loc, value, shape,
                 groupLeadingAxes(layout, grouping.axes.size())),
          layout};
}

Value mlir::dwconv::reshapeToView(OpBuilder &builder, Location loc,
                                  LaidValue laid, const View &view) {
  Grouping grouping = groupByAxis(view, laid.layout.getOrder());
  SmallVector<int64_t> shape = llvm::map_to_vector(
      laid.layout.getOrder(), [&](Axis axis) { return view.getExtent(axis); });
  Value value = castTo(builder, loc, laid.value, shape);
  value = collapse(builder, loc, value,
                   groupLeadingAxes(laid.layout, grouping.axes.size()));
  value = expand(builder, loc, value, getKnownShape(view), grouping.groups);
  return castTo(builder, loc, value, getShape(view.value));
}
