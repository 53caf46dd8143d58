// Writes and reads artifacts (.dwk). Schema.fbs defines the contents; each of
// its tables `X` is the plain struct `XT` here.

#ifndef DWCONV_ARTIFACT_ARTIFACT_H
#define DWCONV_ARTIFACT_ARTIFACT_H

#include "dwconv/Artifact/Schema_generated.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mlir::dwconv::artifact {

/// The format that `serialize` writes, and the newest that `deserialize` reads.
inline constexpr uint32_t kFormatVersion = 1;

/// Limits of the format, which `verify` enforces.
inline constexpr size_t kMaxRank = 8;
inline constexpr uint32_t kMaxBindingSets = 4;
inline constexpr uint32_t kMaxBindingNumber = 1000;
inline constexpr uint32_t kMaxParameterBytes = 4096;

/// An index into `ArtifactT::expressions`.
using ExprId = uint32_t;

/// Appends an empty table to `tables` and returns it, to be filled in.
template <typename T>
T &append(std::vector<std::unique_ptr<T>> &tables) {
  return *tables.emplace_back(std::make_unique<T>());
}

/// Checks that every index, count and kind in `artifact` is consistent, and
/// returns a description of the first fault. Kernel code is not examined.
std::optional<std::string> verify(const ArtifactT &artifact);

/// Returns the bytes of a file: magic, version, checksum and contents. Equal
/// artifacts give equal bytes. The contents must stay under 2 GiB.
std::vector<uint8_t> serialize(const ArtifactT &artifact);

/// Whether `bytes` begin as an artifact does.
bool hasMagic(std::span<const uint8_t> bytes);

/// Reads and verifies a file. On failure returns null and sets `error`.
std::unique_ptr<ArtifactT> deserialize(std::span<const uint8_t> bytes,
                                       std::string &error);

/// The bytes of one element, or of one four-channel texel.
uint32_t byteWidth(ElementType type);
uint32_t byteWidth(TextureFormat format);

/// The bytes of a kernel's parameter block, rounded up to 16. Zero if it has no
/// parameters or takes them as arguments.
uint32_t parameterBlockBytes(const KernelT &kernel);

} // namespace mlir::dwconv::artifact

#endif // DWCONV_ARTIFACT_ARTIFACT_H
