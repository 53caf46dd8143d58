// Draws a function's tensors: their sizes, types, layouts and contents.

#include "RandomFunction.h"
#include "dwconv/Execution/TensorSources.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;
using enum Axis;

RandomFunction::RandomFunction(ModuleOp module, ModuleOp epilogues,
                               uint64_t formSeed, unsigned round)
    : epilogues(epilogues), builder(OpBuilder::atBlockEnd(module.getBody())),
      loc(module.getLoc()),
      function(func::FuncOp::create(builder, loc, "main",
                                    builder.getFunctionType({}, {}))),
      form(formSeed), sizes(formSeed + round + 1),
      leaning(
          form.pick({Leaning::Anything, Leaning::Anything, Leaning::Anything,
                     Leaning::Vectors, Leaning::Vectors, Leaning::Matrices})) {
  builder.setInsertionPointToEnd(function.addEntryBlock());
}

int64_t RandomFunction::drawSize(bool isDynamic,
                                 function_ref<int64_t(Dice &)> draw) {
  return draw(isDynamic ? sizes : form);
}

Type RandomFunction::drawElementType(bool isFloat) {
  if (!isFloat)
    return builder.getIntegerType(form.percent(85) ? 8 : form.pick({16, 32}));
  if (usualFloat && form.percent(leaning == Leaning::Matrices ? 97 : 85))
    return usualFloat;
  return form.pick<Type>({builder.getF32Type(), builder.getF32Type(),
                          builder.getF16Type(), builder.getF16Type(),
                          builder.getBF16Type()});
}

LayoutKind RandomFunction::drawLayoutKind(Type elementType) {
  using enum LayoutKind;
  LayoutKind kind =
      !arguments.empty() && form.percent(75)
          ? usualKind
          : form.pick({ChannelsLast, ChannelsLast, ChannelsLast, ChannelsFirst,
                       ChannelsFirst, ChannelsFirst, Blocked, BlockedOutermost,
                       Texture2D, Texture3D, Shuffled});
  if (arguments.empty())
    usualKind = kind;
  bool hasTextures = elementType.isF32() || elementType.isF16();
  return !hasTextures && (kind == Texture2D || kind == Texture3D) ? Blocked
                                                                  : kind;
}

LayoutAttr RandomFunction::drawLayout(ArrayRef<Axis> axes, Type elementType) {
  SmallVector<Axis> order(axes);
  llvm::sort(order);
  LayoutKind kind = drawLayoutKind(elementType);
  if (!llvm::is_contained(order, Channel))
    return LayoutAttr::getPlain(builder.getContext(), order);
  auto moveChannel = [&](size_t place) {
    llvm::erase(order, Channel);
    order.insert(order.begin() + place, Channel);
  };
  int64_t block = form.percent(70) ? 4 : 8;
  auto rank = static_cast<unsigned>(order.size());
  SmallVector<unsigned> coordinates;
  switch (kind) {
  case LayoutKind::ChannelsLast:
    moveChannel(rank - 1);
    [[fallthrough]];
  case LayoutKind::ChannelsFirst:
    block = 1;
    break;
  case LayoutKind::Blocked:
    break;
  case LayoutKind::BlockedOutermost:
    moveChannel(0);
    break;
  case LayoutKind::Texture2D:
    if (order.front() == Batch) {
      moveChannel(rank - 2);
      coordinates = {2, rank - 2};
    } else {
      coordinates = {std::max(rank - 1, 1U), rank > 1 ? 1U : 0U};
    }
    break;
  case LayoutKind::Texture3D:
    coordinates = {1, rank > 1 ? 1U : 0U, std::max(rank, 2U) - 2};
    break;
  case LayoutKind::Shuffled:
    form.shuffle(order);
    block = form.percent(50) ? 1 : block;
    if ((elementType.isF32() || elementType.isF16()) && form.percent(25)) {
      auto first = static_cast<unsigned>(form.between(0, rank));
      coordinates = {first, rank - first};
    }
    break;
  }
  return LayoutAttr::get(builder.getContext(), order,
                         coordinates.empty() ? block : 4, coordinates);
}

Value RandomFunction::addArgument(Type type, HostTensor contents) {
  arguments.push_back(std::move(contents));
  unsigned index = function.getNumArguments();
  (void)function.insertArgument(index, type, nullptr, loc);
  return function.getArgument(index);
}

static HostTensor drawContents(const Box &extents, Type elementType,
                               LayoutAttr layout, Dice &dice) {
  HostTensor contents(
      getLogicalType(getLaidType(extents, elementType, layout)).getShape(),
      *toElementType(elementType));
  fillRandom(contents, dice.drawSeed());
  return contents;
}

Drawn RandomFunction::addTensor(const Box &extents,
                                const PerAxis<bool> &isDynamic,
                                Type elementType, LayoutAttr layout) {
  Box declared = extents;
  for (Axis axis : kAxes)
    if (isDynamic[axis])
      declared[axis] = ShapedType::kDynamic;
  Value value = addArgument(getLaidType(declared, elementType, layout),
                            drawContents(extents, elementType, layout, sizes));
  return {{value, layout}, extents};
}

Drawn RandomFunction::addWeights(const Box &extents,
                                 const PerAxis<bool> &isDynamic,
                                 Type elementType, ArrayRef<Axis> axes) {
  LayoutAttr layout = drawLayout(axes, elementType);
  if (llvm::any_of(axes, [&](Axis axis) { return isDynamic[axis]; }) ||
      form.percent(88)) {
    Drawn weights = addTensor(extents, isDynamic, elementType, layout);
    if (form.percent(15))
      function.setArgAttr(arguments.size() - 1,
                          DWConvDialect::kUnchangingAttrName,
                          builder.getUnitAttr());
    return weights;
  }
  LayoutAttr plain =
      LayoutAttr::getPlain(builder.getContext(), layout.getOrder());
  HostTensor contents = drawContents(extents, elementType, plain, form);
  auto attr = DenseElementsAttr::getFromRawBuffer(
      cast<ShapedType>(getLaidType(extents, elementType, plain)),
      ArrayRef(reinterpret_cast<const char *>(contents.getBytes().data()),
               contents.getBytes().size()));
  return {createRelayout(builder, loc,
                         {arith::ConstantOp::create(builder, loc, attr), plain},
                         layout),
          extents};
}

static int64_t drawGroups(Dice &dice, Leaning leaning, int64_t groupInputs) {
  if (groupInputs > 1)
    return dice.between(1, groupInputs > 4 ? 4 : 9);
  if (leaning == Leaning::Anything)
    return dice.percent(1)
               ? 0
               : dice.pick({1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 16, 17});
  return dice.pick({4, 8, 8, 16, 16, 24, 32, 40}) +
         dice.pick({0, 0, 0, 0, 0, -1, 1, 2, -2});
}

static int64_t drawExtent(Dice &dice, Leaning leaning, Axis axis, size_t rank) {
  if (leaning == Leaning::Anything && dice.percent(1))
    return 0;
  if (axis == Batch)
    return dice.pick({1, 1, 1, 2, 2, 3, 5});
  if (rank == 3 && axis != Width)
    return dice.between(1, 5);
  if (leaning == Leaning::Anything)
    return dice.between(1, rank == 1 ? 70 : 15);
  int64_t whole = rank == 1
                      ? dice.pick({8, 16, 32, 64, 128, 256})
                      : dice.pick({4, 8, 8, 16, 16, axis == Width ? 32 : 12});
  return whole + dice.pick({0, 0, 0, -1, 1, -2, 2});
}

Drawn RandomFunction::drawInput() {
  bool isMatrix = leaning == Leaning::Matrices;
  usualFloat = isMatrix ? builder.getF16Type() : drawElementType(true);
  Type elementType = drawElementType(isMatrix || form.percent(82));
  isDynamic = !isMatrix && form.percent(30);
  size_t rank = form.pick({1, 1, 2, 2, 2, 2, 2, isMatrix ? 2 : 3});
  SmallVector<Axis> axes(ArrayRef(kSpatialAxes).take_back(rank));
  if (form.percent(94))
    axes.push_back(Batch);
  if (form.percent(isMatrix ? 35 : 18))
    groupInputs = isMatrix ? form.pick({2, 4, 4, 8, 8, 16})
                           : form.pick({2, 2, 3, 4, 5, 8});

  Box extents(1);
  PerAxis<bool> isOpen(false);
  for (Axis axis : axes) {
    isOpen[axis] = isDynamic && form.percent(65);
    extents[axis] = drawSize(isOpen[axis], [&](Dice &dice) {
      return drawExtent(dice, leaning, axis, rank);
    });
  }
  axes.push_back(Channel);
  isOpen[Channel] = isDynamic && form.percent(40);
  extents[Channel] = groupInputs * drawSize(isOpen[Channel], [&](Dice &dice) {
                       return drawGroups(dice, leaning, groupInputs);
                     });
  Drawn input =
      addTensor(extents, isOpen, elementType, drawLayout(axes, elementType));

  HostTensor &contents = arguments.back();
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (form.percent(isMatrix ? 35 : 15) && elementType.isFloat() &&
      contents.size() > 0)
    for (int64_t count = sizes.between(1, 4); count > 0; --count) {
      int64_t index =
          sizes.percent(25) ? 0 : sizes.between(0, contents.size() - 1);
      contents.set(index, sizes.pick({kInfinity, -kInfinity, std::nan("")}));
    }
  return input;
}

Drawn RandomFunction::drawRelayout(const Drawn &source) {
  LayoutKind kind = std::exchange(
      usualKind, static_cast<LayoutKind>(form.between(
                     0, static_cast<int64_t>(LayoutKind::Shuffled))));
  LayoutAttr layout =
      drawLayout(source.layout.getOrder(), source.getElementType());
  if (form.percent(50))
    usualKind = kind;
  return {createRelayout(builder, loc, source, layout), source.extents};
}

Arguments RandomFunction::draw() {
  Drawn value = drawInput();
  int64_t layers = form.percent(85) ? 1 : form.pick({0, 2, 2, 3});
  if (layers == 0 || form.percent(8))
    value = drawRelayout(value);
  for (int64_t layer = 0; layer < layers; ++layer) {
    if (layer > 0 && form.percent(20))
      results.push_back(value.value);
    value = drawConv(value);
    groupInputs = 1;
    if (form.percent(8))
      value = drawRelayout(value);
  }
  results.push_back(value.value);
  func::ReturnOp::create(builder, loc, results);
  function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                           ValueRange(results).getTypes()));

  if (leaning != Leaning::Matrices && form.percent(22)) {
    auto isDrawnAsView = [&](Type type) {
      auto packed = dyn_cast<PackedType>(type);
      return (packed ? !packed.getLayout().isTexture()
                     : isa<RankedTensorType>(type)) &&
             form.percent(70);
    };
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (isDrawnAsView(type))
        function.setArgAttr(index, DWConvDialect::kViewAttrName,
                            builder.getUnitAttr());
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      if (isDrawnAsView(type))
        function.setResultAttr(index, DWConvDialect::kViewAttrName,
                               builder.getUnitAttr());
  }
  return std::move(arguments);
}
