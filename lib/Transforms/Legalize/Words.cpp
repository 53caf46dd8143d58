// Converts between narrow elements and the 32-bit words that hold them.

#include "Words.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Widens integers or bf16, all lanes at once.
Value WordCodec::widen(ArrayRef<Field> fields, Type element, bool zeroExtend) {
  int64_t spare = kWordBits - element.getIntOrFloatBitWidth();
  SmallVector<Value, 4> words;
  SmallVector<int32_t, 4> shifts;
  for (const Field &field : fields) {
    words.push_back(field.word);
    shifts.push_back(static_cast<int32_t>(spare - field.position));
  }
  Value shift = fields.size() == 1
                    ? builder.constant(builder.getI32IntegerAttr(shifts[0]))
                    : builder.constant(builder.getI32VectorAttr(shifts));
  Term top = builder.term(builder.join(words)) << builder.term(shift);
  if (element.isBF16())
    return (top & 0xffff0000).asFloat();
  return zeroExtend ? top >> static_cast<double>(spare)
                    : shiftRightSigned(top, static_cast<double>(spare));
}

SmallVector<Value> WordCodec::unpack(LoadOp load, ArrayRef<Value> words) {
  Type element = load.getBuffer().getType().getElementType();
  int64_t bits = element.getIntOrFloatBitWidth();
  int64_t lanes = getLaneCount(load.getType(0));
  SmallVector<Field, 16> fields;
  for (int64_t bit = 0; bit < load.getNumElements() * bits; bit += bits)
    fields.push_back({words[bit / kWordBits], bit % kWordBits});

  SmallVector<Value> values;
  if (element.isF16()) {
    int64_t wordsEach = llvm::divideCeilSigned(lanes, 2);
    auto type = VectorType::get(2 * wordsEach, builder.getF32Type());
    for (; !words.empty(); words = words.drop_front(wordsEach))
      values.push_back(
          UnpackHalvesOp::create(builder, type, words.take_front(wordsEach)));
    values = builder.regroup(values, lanes);
    values.truncate(load.getNumResults());
  } else {
    for (ArrayRef<Field> rest = fields; !rest.empty();
         rest = rest.drop_front(lanes))
      values.push_back(
          widen(rest.take_front(lanes), element, load.getZeroExtend()));
  }

  ArrayRef<Field> rest = fields;
  for (Value value : values) {
    origins[value] = {element, SmallVector<Field, 4>(rest.take_front(lanes))};
    rest = rest.drop_front(lanes);
  }
  return values;
}

/// Returns the bits of a scalar that has not changed since it was unpacked.
std::optional<WordCodec::Field> WordCodec::findField(Value lane, Type element) {
  if (matchPattern(lane, m_PosZeroFloat()) || matchPattern(lane, m_Zero()))
    return Field{builder.constant(builder.getI32Type(), 0), 0};
  auto origin = origins.find(lane);
  int64_t index = 0;
  if (auto extract = lane.getDefiningOp<vector::ExtractOp>();
      extract && origin == origins.end()) {
    origin = origins.find(extract.getSource());
    index = extract.getStaticPosition().front();
  }
  if (origin == origins.end() || origin->second.element != element || index < 0)
    return std::nullopt;
  return origin->second.fields[index];
}

/// Rounds to nearest even, and leaves the result in each lane's high half.
static Term roundToBFloat(Term x) {
  Term bits = x.asBits();
  // The carry would turn some NaNs into infinities or zeros.
  return select(isNaN(x), 0x7fc00000, bits + 0x7fff + ((bits >> 16) & 1));
}

/// Narrows integers or bf16.
SmallVector<WordCodec::Field> WordCodec::narrow(ValueRange values,
                                                Type element) {
  SmallVector<Field> fields;
  for (Value value : values) {
    if (element.isBF16())
      value = roundToBFloat(builder.term(value));
    for (Value lane : builder.split(value))
      fields.push_back({lane, element.isBF16() ? kWordBits / 2 : 0});
  }
  return fields;
}

/// Returns a word that holds `fields`, each `bits` wide.
Value WordCodec::assemble(ArrayRef<Field> fields, int64_t bits) {
  bool isIntact = std::ssize(fields) * bits == kWordBits;
  for (auto [index, field] : llvm::enumerate(fields))
    isIntact &= field.word == fields.front().word &&
                field.position == static_cast<int64_t>(index) * bits;
  if (isIntact)
    return fields.front().word;

  Term word = 0;
  int64_t position = 0;
  for (const Field &field : fields) {
    Term source = builder.term(field.word);
    auto distance = static_cast<double>(position - field.position);
    Term moved = distance < 0 ? source >> -distance : source << distance;
    word =
        word | (moved & (llvm::maskTrailingOnes<uint32_t>(bits) << position));
    position += bits;
  }
  return word;
}

SmallVector<Value> WordCodec::pack(ValueRange values, Type element) {
  SmallVector<Value> lanes = builder.split(values);
  SmallVector<Field> fields;
  for (Value lane : lanes)
    if (std::optional<Field> field = findField(lane, element))
      fields.push_back(*field);
  bool isCopy = fields.size() == lanes.size();

  SmallVector<Value> words;
  if (!isCopy && element.isF16()) {
    if (lanes.size() == 1)
      lanes.push_back(builder.constant(builder.getF32Type(), 0));
    for (size_t lane = 0; lane < lanes.size(); lane += 2)
      words.push_back(
          PackHalvesOp::create(builder, lanes[lane], lanes[lane + 1]));
    return words;
  }
  if (!isCopy)
    fields = narrow(values, element);
  int64_t bits = element.getIntOrFloatBitWidth();
  int64_t perWord = std::min(kWordBits / bits, std::ssize(fields));
  for (ArrayRef<Field> rest = fields; !rest.empty();
       rest = rest.drop_front(perWord))
    words.push_back(assemble(rest.take_front(perWord), bits));
  return words;
}
