// Reads stored elements, and describes the formats that hold them.

#ifndef DWCONV_LIB_REFERENCE_ELEMENTS_H
#define DWCONV_LIB_REFERENCE_ELEMENTS_H

#include "dwconv-c/Runtime.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace mlir::dwconv::reference {

struct FloatFormat {
  int fractionBits;
  int largestExponent;
  double largest;

  /// The distance between the representable numbers around a finite `value`.
  double getUlp(double value) const {
    constexpr int kBias = 1023;
    constexpr int kShift = 52;
    auto biased =
        static_cast<int>(std::bit_cast<uint64_t>(std::abs(value)) >> kShift);
    uint64_t exponent =
        std::max(biased, kBias + 1 - largestExponent) - fractionBits;
    return std::bit_cast<double>(exponent << kShift);
  }
};

inline FloatFormat getFloatFormat(dwconv_element_type type) {
  if (type == DWCONV_F16)
    return {10, 15, 0x1.ffcp15};
  if (type == DWCONV_BF16)
    return {7, 127, 0x1.fep127};
  return {23, 127, 0x1.fffffep127};
}

/// The low `width` bits of `value`, read as signed or as unsigned.
inline int64_t wrapSigned(int64_t value, unsigned width) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - width)) >>
         (64 - width);
}
inline int64_t wrapUnsigned(int64_t value, unsigned width) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - width) >>
                              (64 - width));
}

template <typename T>
T loadAs(const uint8_t *bytes, int64_t index) {
  T value;
  std::memcpy(&value, bytes + (index * sizeof(T)), sizeof(T));
  return value;
}

inline float decodeHalf(uint32_t bits) {
  uint32_t moved = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00)
    return std::bit_cast<float>(moved | 0x7f800000);
  // The product moves the exponent's bias from 15 to 127.
  return std::bit_cast<float>(moved) * 0x1p112F;
}

inline double loadElement(const uint8_t *bytes, dwconv_element_type type,
                          int64_t index) {
  switch (type) {
  case DWCONV_F32:
    return loadAs<float>(bytes, index);
  case DWCONV_F16:
    return decodeHalf(loadAs<uint16_t>(bytes, index));
  case DWCONV_BF16:
    return std::bit_cast<float>(uint32_t{loadAs<uint16_t>(bytes, index)} << 16);
  case DWCONV_I32:
    return loadAs<int32_t>(bytes, index);
  case DWCONV_I16:
    return loadAs<int16_t>(bytes, index);
  case DWCONV_I8:
    return loadAs<int8_t>(bytes, index);
  case DWCONV_INDEX:
    break;
  }
  return static_cast<double>(loadAs<int64_t>(bytes, index));
}

/// Rounds to the nearest number of `format`, and ties to even.
inline double roundToNearest(double value, FloatFormat format) {
  if (!std::isfinite(value))
    return value;
  double ulp = format.getUlp(value);
  double rounded = std::nearbyint(value / ulp) * ulp;
  return std::abs(rounded) > format.largest
             ? std::copysign(std::numeric_limits<double>::infinity(), value)
             : rounded;
}

} // namespace mlir::dwconv::reference

#endif // DWCONV_LIB_REFERENCE_ELEMENTS_H
