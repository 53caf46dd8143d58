// Turns any text into a name that every kernel language accepts.

#ifndef DWCONV_TRANSFORMS_LEGALIZE_IDENTIFIERS_H
#define DWCONV_TRANSFORMS_LEGALIZE_IDENTIFIERS_H

#include "mlir/Support/LLVM.h"

#include <string>

namespace mlir::dwconv {

/// Returns `text` as lower-case words joined by single underscores, at most 64
/// characters long and starting with a letter: "A-b" gives "a_b".
std::string toIdentifier(StringRef text);

/// Whether some kernel language gives `name` a meaning of its own.
bool isReservedWord(StringRef name);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_LEGALIZE_IDENTIFIERS_H
