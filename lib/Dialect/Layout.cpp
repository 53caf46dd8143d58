// The layout attribute: its spelling, its rules, and the shapes it gives types.

#include "dwconv/Dialect/Layout.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

static constexpr StringLiteral kNoAxes = "_";
static constexpr StringLiteral kTexture = "texture";
static constexpr int64_t kTexelLanes = 4;

namespace {

/// A layout that has been read but not yet verified.
struct Spelling {
  SmallVector<Axis> order;
  int64_t block = 1;
  SmallVector<unsigned> coordinateRanks;
};

} // namespace

static std::optional<SmallVector<Axis>> readAxes(StringRef word) {
  SmallVector<Axis> axes;
  if (word == kNoAxes)
    return axes;
  for (const char &letter : word) {
    std::optional<Axis> axis = symbolizeAxis(StringRef(&letter, 1));
    if (!axis)
      return std::nullopt;
    axes.push_back(*axis);
  }
  return axes.empty() ? std::nullopt : std::optional(axes);
}

static std::optional<Spelling> readSpelling(StringRef name) {
  if (!name.consume_front(kTexture)) {
    StringRef letters = name.take_until(llvm::isDigit);
    StringRef digits = name.drop_front(letters.size());
    std::optional<SmallVector<Axis>> order = readAxes(letters);
    int64_t block = 1;
    if (!order || (!digits.empty() && digits.getAsInteger(10, block)))
      return std::nullopt;
    return Spelling{*order, block};
  }
  if (!name.consume_front("(") || !name.consume_back(")"))
    return std::nullopt;
  Spelling texture{.block = kTexelLanes};
  for (StringRef coordinate : llvm::split(name, ',')) {
    std::optional<SmallVector<Axis>> axes = readAxes(coordinate.trim());
    if (!axes)
      return std::nullopt;
    texture.order.insert(texture.order.begin(), axes->begin(), axes->end());
    texture.coordinateRanks.push_back(axes->size());
  }
  return texture;
}

/// Returns the rule that a layout breaks, if any.
static std::optional<std::string>
findBrokenRule(ArrayRef<Axis> order, int64_t block, ArrayRef<unsigned> ranks) {
  // layout R1: each axis appears at most once.
  for (Axis axis : order)
    if (llvm::count(order, axis) > 1)
      return ("expected each axis once, got '" + stringifyAxis(axis) +
              "' again")
          .str();
  // layout R2: a block is 4 or 8 channels.
  if (block != 1 && block != 4 && block != 8)
    return "expected a block of 4 or 8 channels, got " + std::to_string(block);
  if (block != 1 && !llvm::is_contained(order, Axis::Channel))
    return "expected a blocked or texture layout to have a 'c' axis, got none";
  // layout R3: a texture has two or three coordinates.
  if (ranks.size() == 1 || ranks.size() > 3)
    return "expected 2 or 3 texture coordinates, got " +
           std::to_string(ranks.size());
  return std::nullopt;
}

LogicalResult LayoutAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<Axis> order, int64_t block,
                                 ArrayRef<unsigned> coordinateRanks) {
  if (std::optional<std::string> rule =
          findBrokenRule(order, block, coordinateRanks))
    return emitError() << *rule;
  return success();
}

LayoutAttr LayoutAttr::fromName(MLIRContext *context, StringRef name) {
  std::optional<Spelling> read = readSpelling(name);
  if (!read || findBrokenRule(read->order, read->block, read->coordinateRanks))
    return {};
  return get(context, read->order, read->block, read->coordinateRanks);
}

LayoutAttr LayoutAttr::getPlain(MLIRContext *context, ArrayRef<Axis> order) {
  return get(context, order, 1, {});
}

LayoutAttr LayoutAttr::parseName(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseKeyword(&word))
    return {};
  std::string name = word.str();
  if (word == kTexture) {
    SmallVector<StringRef> coordinates;
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
          return parser.parseKeyword(&coordinates.emplace_back());
        }))
      return {};
    name += "(" + llvm::join(coordinates, ", ") + ")";
  }
  std::optional<Spelling> read = readSpelling(name);
  if (!read) {
    parser.emitError(loc)
        << "expected a layout made of the axes n, c, i, d, h and w, got '"
        << name << "'";
    return {};
  }
  return parser.getChecked<LayoutAttr>(loc, parser.getContext(),
                                       ArrayRef(read->order), read->block,
                                       ArrayRef(read->coordinateRanks));
}

Attribute LayoutAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  LayoutAttr layout = parseName(parser);
  return layout && succeeded(parser.parseGreater()) ? layout : Attribute();
}

void LayoutAttr::print(AsmPrinter &printer) const {
  printer << '<' << getName() << '>';
}

static std::string spellAxes(ArrayRef<Axis> axes) {
  return axes.empty() ? kNoAxes.str()
                      : llvm::join(llvm::map_range(axes, stringifyAxis), "");
}

std::string LayoutAttr::getName() const {
  if (!isTexture())
    return spellAxes(getOrder()) +
           (isPlain() ? "" : std::to_string(getBlock()));
  SmallVector<Axis> dims(getOrder());
  dims.push_back(Axis::Channel);
  SmallVector<ArrayRef<Axis>> coordinates =
      splitByCoordinate<Axis>(*this, dims);
  return kTexture.str() + "(" +
         llvm::join(llvm::map_to_vector(coordinates, spellAxes), ", ") + ")";
}

SmallVector<Axis> LayoutAttr::getTypeAxes() const {
  SmallVector<Axis> axes(getOrder());
  if (!isPlain())
    llvm::sort(axes);
  return axes;
}

std::optional<unsigned> LayoutAttr::getTypeDim(Axis axis) const {
  SmallVector<Axis> axes = getTypeAxes();
  auto *found = llvm::find(axes, axis);
  return found == axes.end() ? std::nullopt
                             : std::optional<unsigned>(found - axes.begin());
}

std::optional<Axis> LayoutAttr::getContiguousAxis() const {
  if (getOrder().empty())
    return std::nullopt;
  return isPlain() ? getOrder().back() : Axis::Channel;
}

Box mlir::dwconv::toBox(BoxAttr attr) {
  Box box;
  std::array counts = {attr.getN(), attr.getC(), attr.getI(),
                       attr.getD(), attr.getH(), attr.getW()};
  for (auto [axis, count] : llvm::zip_equal(kAxes, counts))
    box[axis] = count;
  return box;
}

BoxAttr mlir::dwconv::toBoxAttr(MLIRContext *context, const Box &box) {
  return BoxAttr::get(context, box[Axis::Batch], box[Axis::Channel],
                      box[Axis::GroupInput], box[Axis::Depth],
                      box[Axis::Height], box[Axis::Width]);
}

Box mlir::dwconv::getExtents(Type type, LayoutAttr layout) {
  Box extents(1);
  for (auto [axis, extent] :
       llvm::zip_equal(layout.getTypeAxes(), getLogicalType(type).getShape()))
    extents[axis] = extent;
  return extents;
}

Type mlir::dwconv::getLaidType(const Box &extents, Type elementType,
                               LayoutAttr layout) {
  SmallVector<int64_t> shape;
  for (Axis axis : layout.getTypeAxes())
    shape.push_back(extents[axis]);
  if (layout.isPlain())
    return RankedTensorType::get(shape, elementType);
  return PackedType::get(layout.getContext(), shape, elementType, layout);
}

SmallVector<int64_t> mlir::dwconv::getPhysicalShape(Type type) {
  auto packed = dyn_cast<PackedType>(type);
  if (!packed)
    return llvm::to_vector(cast<RankedTensorType>(type).getShape());
  LayoutAttr layout = packed.getLayout();
  Box extents = getExtents(type, layout);
  // Rounding up to blocks would turn the marker of a dynamic extent into a
  // number.
  bool dynamicChannels = ShapedType::isDynamic(extents[Axis::Channel]);
  if (dynamicChannels)
    extents[Axis::Channel] = 0;
  SmallVector<int64_t> shape = getPhysicalShape<int64_t>(layout, extents, 1);
  if (dynamicChannels)
    shape[llvm::find(layout.getOrder(), Axis::Channel) -
          layout.getOrder().begin()] = ShapedType::kDynamic;
  return shape;
}
