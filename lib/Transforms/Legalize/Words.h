// Converts between narrow elements and the 32-bit words that hold them.

#ifndef DWCONV_LIB_TRANSFORMS_LEGALIZE_WORDS_H
#define DWCONV_LIB_TRANSFORMS_LEGALIZE_WORDS_H

#include "KernelBuilder.h"

namespace mlir::dwconv {

inline constexpr int64_t kWordBits = 32;

/// Unpacks and packs f16, bf16, i16 and i8. Words hold elements lowest first.
class WordCodec {
public:
  explicit WordCodec(KernelBuilder &builder) : builder(builder) {}

  /// Returns the results of `load`, given the words that it read.
  SmallVector<Value> unpack(LoadOp load, ArrayRef<Value> words);

  /// Returns the words that hold `values` as `element`s, with any spare bits
  /// zero. If the values are all as they were unpacked, their bits are copied.
  SmallVector<Value> pack(ValueRange values, Type element);

private:
  /// An element's bits, which start at bit `position` of `word`.
  struct Field {
    Value word;
    int64_t position;
  };
  /// Where the lanes of an unpacked value came from.
  struct Origin {
    Type element;
    SmallVector<Field, 4> fields;
  };

  Value widen(ArrayRef<Field> fields, Type element, bool zeroExtend);
  std::optional<Field> findField(Value lane, Type element);
  SmallVector<Field> narrow(ValueRange values, Type element);
  Value assemble(ArrayRef<Field> fields, int64_t bits);

  KernelBuilder &builder;
  DenseMap<Value, Origin> origins;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_LEGALIZE_WORDS_H
