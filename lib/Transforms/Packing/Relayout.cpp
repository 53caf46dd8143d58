// The layouts that the packing passes choose among, and edits that change a
// convolution's.

#include "dwconv/Transforms/Packing/Relayout.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::dwconv;
using Role = ConvOperand::Role;

static constexpr int64_t kLanes = 4;

std::optional<Relayout> Relayout::match(Operation *op) {
  if (!op)
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<Relayout>>(op)
      .Case<PackOp, UnpackOp>([](auto copy) {
        return Relayout{copy,
                        {copy.getSource(), copy.getSourceLayout()},
                        {copy.getResult(), copy.getResultLayout()},
                        copy.getSchedule().has_value()};
      })
      .Default(std::nullopt);
}

std::optional<Relayout> Relayout::findProducer(LaidValue value) {
  std::optional<Relayout> producer = match(value.value.getDefiningOp());
  return producer && producer->result.layout == value.layout ? producer
                                                             : std::nullopt;
}

bool dwconv::haveSameAxes(LayoutAttr lhs, LayoutAttr rhs) {
  return std::ranges::is_permutation(lhs.getOrder(), rhs.getOrder());
}

std::vector<ConvOperand> ConvOperand::getAll(ConvOp conv) {
  ConvSpec spec = conv.getSpec();
  std::vector<ConvOperand> operands = {{conv, Role::Input, spec.input},
                                       {conv, Role::Filter, spec.filter}};
  if (spec.bias)
    operands.push_back({conv, Role::Bias, spec.bias});
  for (auto [index, extra] : llvm::enumerate(spec.extras))
    if (!extra.isScalar())
      operands.push_back(
          {conv, Role::Extra, extra, static_cast<unsigned>(index)});
  return operands;
}

void ConvOperand::set(RewriterBase &rewriter, LaidValue replacement) {
  laid = replacement;
  rewriter.modifyOpInPlace(conv, [&] {
    switch (role) {
    case Role::Input:
      conv.getInputMutable().assign(laid.value);
      return conv.setInputLayoutAttr(laid.layout);
    case Role::Filter:
      conv.getFilterMutable().assign(laid.value);
      return conv.setFilterLayoutAttr(laid.layout);
    case Role::Bias:
      conv.getBiasMutable().assign(laid.value);
      return conv.setBiasLayoutAttr(laid.layout);
    case Role::Extra:
      conv.getExtrasMutable()[extraIndex].assign(laid.value);
      SmallVector<Attribute> layouts(conv.getExtraLayoutsAttr().getValue());
      layouts[extraIndex] = laid.layout;
      return conv.setExtraLayoutsAttr(rewriter.getArrayAttr(layouts));
    }
  });
}

void dwconv::setOutputLayout(RewriterBase &rewriter, ConvOp conv,
                             LayoutAttr layout) {
  ConvSpec spec = conv.getSpec();
  if (layout == spec.outputLayout)
    return;
  Location loc = conv.getLoc();
  LaidValue old{conv.getOutput(), spec.outputLayout};
  Type type = getLaidType(old.getExtents(), old.getElementType(), layout);
  rewriter.setInsertionPoint(conv);
  SmallVector<Value> outs;
  if (layout.isPlain())
    outs.push_back(createEmpty(rewriter, loc, type, layout, [&](Axis axis) {
      return spec.getOutputSize(rewriter, loc, axis);
    }));
  rewriter.modifyOpInPlace(conv, [&] {
    conv.getOutsMutable().assign(outs);
    conv.setOutputLayoutAttr(layout);
    old.value.setType(type);
  });
  rewriter.setInsertionPointAfter(conv);
  Value restored =
      createRelayout(rewriter, loc, {old.value, layout}, old.layout).value;
  rewriter.replaceAllUsesExcept(old.value, restored, restored.getDefiningOp());
  for (Value unused : spec.outs)
    if (Operation *op = unused.getDefiningOp(); op && isOpTriviallyDead(op))
      rewriter.eraseOp(op);
}

bool dwconv::hasFixedLayouts(ConvOp conv) {
  return conv.getSchedule() || conv.getAbi() || conv.getState();
}

ElementsAttr dwconv::getConstant(Value tensor) {
  ElementsAttr value;
  return getLogicalType(tensor.getType()).hasStaticShape() &&
                 matchPattern(stripAliases(tensor), m_Constant(&value))
             ? value
             : nullptr;
}

bool dwconv::isUnchanging(Value tensor) {
  tensor = stripAliases(tensor);
  while (std::optional<Relayout> copy = Relayout::match(tensor.getDefiningOp()))
    tensor = stripAliases(copy->source.value);
  auto argument = dyn_cast<BlockArgument>(tensor);
  if (!argument)
    return matchPattern(tensor, m_Constant());
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getOwner()->isEntryBlock() &&
         function.getArgAttr(argument.getArgNumber(),
                             DWConvDialect::kUnchangingAttrName);
}

LayoutAttr dwconv::getC4Layout(LayoutAttr like) {
  SmallVector<Axis> order(like.getOrder());
  llvm::sort(order);
  return LayoutAttr::get(like.getContext(), order, kLanes, {});
}

/// Returns the texture layout `name`, less the axes that `like` lacks.
static LayoutAttr getTextureLayout(StringRef name, LayoutAttr like) {
  LayoutAttr full = LayoutAttr::fromName(like.getContext(), name);
  auto isKept = [&](Axis axis) { return like.has(axis); };
  SmallVector<Axis> dims(full.getOrder());
  dims.push_back(Axis::Channel);
  SmallVector<unsigned> ranks;
  for (ArrayRef<Axis> coordinate : splitByCoordinate<Axis>(full, dims))
    ranks.push_back(llvm::count_if(coordinate, isKept));
  return LayoutAttr::get(like.getContext(),
                         llvm::filter_to_vector(full.getOrder(), isKept),
                         kLanes, ranks);
}

std::optional<std::string> dwconv::findTextureFault(const Footprint &tensor,
                                                    LayoutAttr layout,
                                                    TargetAttr target) {
  Type element = tensor.elementType;
  if (!element.isF16() && !element.isF32())
    return llvm::formatv("expected f16 or f32 in a texture, got {0}", element);
  int64_t limit = layout.getCoordinateRanks().size() == 2
                      ? target.getMaxTexture2d()
                      : target.getMaxTexture3d();
  SmallVector<int64_t> shape =
      getPhysicalShape(getLaidType(tensor.extents, element, layout));
  for (ArrayRef<int64_t> extents : splitByCoordinate<int64_t>(layout, shape)) {
    uint64_t texels = countElements(extents);
    if (std::cmp_greater(texels, limit))
      return llvm::formatv(
          "expected at most {0} texels along each axis of {1}, got {2}", limit,
          layout.getName(), texels);
  }
  return std::nullopt;
}

LayoutAttr dwconv::findTextureLayout(const Footprint &tensor, Role role,
                                     TargetAttr target, std::string &fault) {
  SmallVector<StringRef> names = {"texture(cw, ndh)", "texture(w, h, ncd)"};
  // Three coordinates leave more room for extents that are not yet known.
  if (llvm::any_of(tensor.extents, ShapedType::isDynamic))
    std::swap(names[0], names[1]);
  if (role == Role::Filter)
    names = {"texture(idhw, c)"};
  for (StringRef name : names) {
    LayoutAttr layout = getTextureLayout(name, tensor.layout);
    std::optional<std::string> found = findTextureFault(tensor, layout, target);
    if (!found)
      return layout;
    fault = *found;
  }
  return {};
}
