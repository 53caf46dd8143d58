// The PCI vendor that makes each family of GPUs.

#ifndef DWCONV_COMPILER_VENDORS_H
#define DWCONV_COMPILER_VENDORS_H

#include "dwconv/Dialect/Attributes.h"

namespace mlir::dwconv {

struct Vendor {
  Family family;
  uint32_t id;
};

inline constexpr std::array<Vendor, 5> kVendors = {{{Family::NVIDIA, 0x10de},
                                                    {Family::AMD, 0x1002},
                                                    {Family::Apple, 0x106b},
                                                    {Family::Adreno, 0x5143},
                                                    {Family::Mali, 0x13b5}}};

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_VENDORS_H
