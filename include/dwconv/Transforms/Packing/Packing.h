// The choice that steers the packing passes.

#ifndef DWCONV_TRANSFORMS_PACKING_PACKING_H
#define DWCONV_TRANSFORMS_PACKING_PACKING_H

#include "llvm/Support/CommandLine.h"

#include <cstdint>

namespace mlir::dwconv {

/// The layouts that convolutions use inside a function. Arguments and results
/// keep the layouts of their types.
enum class Packing : uint8_t {
  /// Whichever the target's family runs best.
  Auto,
  /// The layouts as they are written.
  None,
  /// Buffers with blocks of four channels.
  C4,
  /// Textures with four channels in a texel.
  Texture,
};

/// The spellings of `Packing`, for an option.
inline llvm::cl::ValuesClass getPackingChoices() {
  return llvm::cl::values(
      clEnumValN(Packing::Auto, "auto", "Chosen by target (default)"),
      clEnumValN(Packing::None, "none", "As they are written"),
      clEnumValN(Packing::C4, "c4", "Buffers of four-channel blocks"),
      clEnumValN(Packing::Texture, "texture", "Four-channel textures"));
}

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_PACKING_PACKING_H
