// Groups the elements that a thread reads or writes into wide accesses.

#include "Access.h"
#include "dwconv/Dialect/KernelOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

Position tiling::toPosition(const Box &box) { return Position() + box; }

Position tiling::operator+(Position position, const Box &step) {
  for (Axis axis : kAxes)
    position[axis] = position[axis] + step[axis];
  return position;
}

Type Tensor::getElementType() const {
  if (auto texture = dyn_cast<TextureType>(handle.getType()))
    return texture.getElementType();
  return cast<MemRefType>(handle.getType()).getElementType();
}

Index Tensor::getStoredExtent(Axis axis) const {
  int64_t block = axis == Axis::Channel ? layout.getBlock() : 1;
  return ceilDiv(extents[axis], block) * block;
}

Tensor tiling::addSharedTensor(KernelBuilder &builder, StringRef name,
                               Type elementType, const Box &extents,
                               const Box &strides, int64_t size) {
  SmallVector<Axis> order = llvm::filter_to_vector(
      ArrayRef(kAxes), [&](Axis axis) { return extents[axis] > 1; });
  llvm::sort(order, [&](Axis a, Axis b) {
    return std::pair(strides[a], b) > std::pair(strides[b], a);
  });
  return {.name = name,
          .handle = builder.addSharedArray(name, elementType, size),
          .layout = LayoutAttr::getPlain(builder.getContext(), order),
          .extents = toPosition(extents),
          .strides = llvm::map_to_vector(
              order, [&](Axis axis) { return Index(strides[axis]); }),
          .holdsEveryPosition = true};
}

SmallVector<Lane, 4> tiling::getLanes(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  SmallVector<Lane, 4> lanes;
  for (int64_t index : llvm::seq<int64_t>(vector ? vector.getNumElements() : 1))
    lanes.push_back({value, index});
  return lanes;
}

Value tiling::joinLanes(KernelBuilder &builder, ArrayRef<Lane> lanes,
                        Type elementType) {
  Type type = getLanesType(elementType, std::ssize(lanes));
  Value first = lanes.front().value;
  bool oneSource =
      llvm::all_of(lanes, [&](Lane lane) { return lane.value == first; });
  if (oneSource && !first)
    return builder.getZero(type);
  if (oneSource && first.getType() == type &&
      llvm::all_of(llvm::enumerate(lanes), [](auto lane) {
        return lane.value().index == int64_t(lane.index());
      }))
    return first;

  auto getScalar = [&](Lane lane) -> Value {
    if (!lane.value)
      return builder.getZero(elementType);
    if (lane.value.getType() == elementType)
      return lane.value;
    return vector::ExtractOp::create(builder, lane.value, lane.index);
  };
  if (lanes.size() == 1)
    return getScalar(lanes.front());
  if (oneSource && llvm::all_of(lanes, [&](Lane lane) {
        return lane.index == lanes.front().index;
      }))
    return vector::BroadcastOp::create(builder, type, getScalar(lanes.front()));
  return vector::FromElementsOp::create(builder, type,
                                        llvm::map_to_vector(lanes, getScalar));
}

namespace {

/// The axis along which a tensor's elements are adjacent, and the most that one
/// access can take if its position allows.
struct Adjacency {
  Axis axis = Axis::Channel;
  int64_t lanes = 1;
};

} // namespace

static Adjacency getAdjacency(const Tensor &tensor) {
  LayoutAttr layout = tensor.layout;
  if (layout.isTexture())
    return {Axis::Channel, layout.getBlock()};
  Adjacency adjacency{.lanes = kMaxAccessBytes * 8 /
                               tensor.getElementType().getIntOrFloatBitWidth()};
  bool found = !layout.isPlain();
  auto align = [&](Index index) {
    adjacency.lanes = std::gcd(adjacency.lanes, index.getDivisor());
  };
  align(tensor.offset);
  if (found)
    align(layout.getBlock());
  for (auto [axis, stride] : llvm::zip(layout.getOrder(), tensor.strides)) {
    if (tensor.extents[axis] == 1)
      continue;
    if (stride == 1 && !found) {
      found = true;
      adjacency.axis = axis;
      align(tensor.extents[axis]);
    } else {
      align(stride);
    }
  }
  return found ? adjacency : Adjacency();
}

namespace {

/// An element's place in the aligned run that holds it.
struct Place {
  Position start;
  int64_t lane;
  int64_t size;
};

} // namespace

static Place findPlace(const Tensor &tensor, Adjacency adjacency,
                       const Position &position) {
  Position start;
  for (Axis axis : tensor.layout.getOrder())
    start[axis] = position[axis];
  Index &along = start[adjacency.axis];
  int64_t size =
      std::gcd(adjacency.lanes, along.getVariablePart().getDivisor());
  int64_t lane = floorMod(along.getOffset(), size);
  along = along - lane;
  return {start, lane, size};
}

static Value getBufferOffset(KernelBuilder &builder, const Tensor &tensor,
                             const Position &position) {
  return builder.getValue(
      tensor.offset +
      getOffset<Index>(getPhysicalIndex(tensor.layout, position),
                       tensor.strides, 1));
}

static SmallVector<Value> getCoordinates(KernelBuilder &builder,
                                         const Tensor &tensor,
                                         const Position &position) {
  SmallVector<Index> texel = getTexel<Index>(
      tensor.layout, getPhysicalShape<Index>(tensor.layout, tensor.extents, 1),
      getPhysicalIndex(tensor.layout, position), 1);
  return llvm::map_to_vector(
      texel, [&](Index coordinate) { return builder.getValue(coordinate); });
}

Reader::Reader(KernelBuilder &builder, const Tensor &tensor, int64_t lanes,
               Outside outside)
    : builder(builder), tensor(tensor), lanes(lanes), outside(outside) {}

SmallVector<Value> Reader::read(ArrayRef<Request> requests) {
  Adjacency adjacency = getAdjacency(tensor);
  SmallVector<std::pair<Chunk *, int64_t>> places;
  SmallVector<std::pair<Chunk *, Request>> unfilled;
  for (const Request &request : requests) {
    Place place = findPlace(tensor, adjacency, request.position);
    Chunk &chunk = chunks[{place.start, request.mask}];
    chunk.elements.resize(place.size);
    uint32_t missing = (1U << place.lane) & ~chunk.loaded;
    if (missing && !chunk.wanted)
      unfilled.push_back({&chunk, {place.start, request.mask}});
    chunk.wanted |= missing;
    places.emplace_back(&chunk, place.lane);
  }
  for (auto &[chunk, start] : unfilled)
    fill(*chunk, start);

  SmallVector<Value> values;
  for (ArrayRef rest = places; !rest.empty(); rest = rest.drop_front(lanes)) {
    SmallVector<Lane, 4> elements;
    decltype(joined)::key_type key;
    for (auto [chunk, lane] : rest.take_front(lanes)) {
      elements.push_back(chunk->elements[lane]);
      key.emplace_back(elements.back().value.getAsOpaquePointer(),
                       elements.back().index);
    }
    Value &value = joined[key];
    if (!value)
      value =
          joinLanes(builder, elements, getWideType(tensor.getElementType()));
    values.push_back(value);
  }
  return values;
}

/// Loads the least aligned part of a chunk that holds its wanted elements.
void Reader::fill(Chunk &chunk, Request start) {
  unsigned lowest = llvm::countr_zero(chunk.wanted);
  unsigned highest = llvm::Log2_32(chunk.wanted);
  // Workgroup memory is only as wide as its narrowest access, so keep all wide.
  int64_t count = tensor.layout.isTexture() || tensor.holdsEveryPosition
                      ? std::ssize(chunk.elements)
                      : int64_t(1) << llvm::bit_width(lowest ^ highest);
  int64_t first = lowest / count * count;
  Index &along = start.position[getAdjacency(tensor).axis];
  along = along + first;
  llvm::copy(load(start, count), chunk.elements.begin() + first);
  chunk.loaded |= llvm::maskTrailingOnes<uint32_t>(count) << first;
  chunk.wanted = 0;
}

SmallVector<Lane> Reader::load(Request first, int64_t count) {
  Axis adjacent = getAdjacency(tensor).axis;
  auto &[position, mask] = first;
  bool skips = outside == Outside::Skip && !tensor.layout.isTexture();
  for (Axis axis : tensor.holdsEveryPosition ? ArrayRef<Axis>()
                                             : tensor.layout.getOrder()) {
    Index extent = tensor.getStoredExtent(axis);
    bool isMasked = outside != Outside::AnyElement &&
                    llvm::is_contained(kSpatialAxes, axis);
    if (extent == 0 || isMasked)
      mask = mask & isWithin(position[axis], extent);
    if (mask.isFalse())
      break;
    if (!isMasked || !skips)
      position[axis] =
          confine(position[axis], extent - (axis == adjacent ? count : 1));
  }
  if (mask.isFalse())
    return SmallVector<Lane>(count);
  if (tensor.layout.isTexture())
    return loadTexel(position, mask, count);

  int64_t width = adjacent == Axis::Channel ? std::min(lanes, count) : 1;
  SmallVector<Type> types(
      count / width, getLanesType(getWideType(tensor.getElementType()), width));
  Value offset = getBufferOffset(builder, tensor, position);
  Value maskValue = mask.isTrue() ? Value() : builder.getValue(mask);
  auto op = LoadOp::create(builder, builder.named(tensor.name + "_value"),
                           types, tensor.handle, offset, maskValue,
                           tensor.isUnsigned, skips && maskValue);
  SmallVector<Lane> elements;
  for (Value value : op.getValues())
    elements.append(getLanes(value));
  return elements;
}

SmallVector<Lane> Reader::loadTexel(const Position &position, Condition mask,
                                    int64_t count) {
  int64_t block = tensor.layout.getBlock();
  Type element = builder.getF32Type();
  Type type = getLanesType(element, block);
  Value texel = LoadTexelOp::create(
      builder, builder.named(tensor.name + "_texel"), type, tensor.handle,
      getCoordinates(builder, tensor, position));
  if (!mask.isTrue())
    texel = builder.select(mask, texel, builder.getZero(type));
  SmallVector<Lane> all(getLanes(texel));
  if (count == block)
    return all;

  // Which part of the texel is wanted shows only at run time.
  Index firstLane = floorMod(position[Axis::Channel], block);
  SmallVector<Lane> elements;
  for (int64_t index : llvm::seq(count)) {
    Value value = joinLanes(builder, all[index], element);
    for (int64_t start = count; start < block; start += count)
      value = builder.select(isLess(firstLane, start), value,
                             joinLanes(builder, all[start + index], element));
    elements.push_back({value});
  }
  return elements;
}

/// Stores a whole aligned run of elements in one access.
static void store(KernelBuilder &builder, const Tensor &tensor,
                  const Position &position, ArrayRef<Lane> run) {
  Type element = getWideType(tensor.getElementType());
  if (tensor.layout.isTexture()) {
    Value texel = joinLanes(builder, run, element);
    StoreTexelOp::create(builder, tensor.handle,
                         getCoordinates(builder, tensor, position), texel);
    return;
  }
  // Vectors that lie along the run are stored as they are.
  size_t width = 1;
  if (run.size() > 1 && run[0].value && run[0].value == run[1].value)
    width = std::min(run.size(), getLanes(run[0].value).size());
  SmallVector<Value> values;
  for (ArrayRef rest = run; !rest.empty(); rest = rest.drop_front(width))
    values.push_back(joinLanes(builder, rest.take_front(width), element));
  StoreOp::create(builder, tensor.handle,
                  getBufferOffset(builder, tensor, position), values);
}

/// Stores the elements that a chunk has, halving it until its parts are whole.
static void storePresent(KernelBuilder &builder, const Tensor &tensor,
                         Axis axis, Position start,
                         ArrayRef<std::optional<Lane>> chunk) {
  if (!llvm::is_contained(
          llvm::map_range(chunk, [](auto &lane) { return lane.has_value(); }),
          false))
    return store(builder, tensor, start,
                 llvm::map_to_vector(chunk, [](auto &lane) { return *lane; }));
  size_t half = chunk.size() / 2;
  if (half == 0)
    return;
  storePresent(builder, tensor, axis, start, chunk.take_front(half));
  start[axis] = start[axis] + static_cast<int64_t>(half);
  storePresent(builder, tensor, axis, start, chunk.drop_front(half));
}

void tiling::write(KernelBuilder &builder, const Tensor &tensor,
                   ArrayRef<Element> elements) {
  using Chunks = llvm::MapVector<Position, SmallVector<std::optional<Lane>>,
                                 std::map<Position, unsigned>>;
  Adjacency adjacency = getAdjacency(tensor);
  Chunks chunks;
  for (const Element &element : elements) {
    Place place = findPlace(tensor, adjacency, element.position);
    auto &chunk = chunks[place.start];
    chunk.resize(place.size);
    chunk[place.lane] = element.lane;
  }

  llvm::MapVector<Condition, SmallVector<Chunks::value_type *>,
                  std::map<Condition, unsigned>>
      guarded;
  for (auto &chunk : chunks) {
    Condition inside;
    for (Axis axis : tensor.holdsEveryPosition ? ArrayRef<Axis>()
                                               : tensor.layout.getOrder())
      inside = inside & isLess(chunk.first[axis], tensor.getStoredExtent(axis));
    guarded[inside].push_back(&chunk);
  }
  for (auto &[inside, group] : guarded)
    builder.ifThen(inside, [&] {
      for (auto *chunk : group)
        storePresent(builder, tensor, adjacency.axis, chunk->first,
                     chunk->second);
    });
}
