// Builds the llvm::Error that the reference and the execution helpers return.

#ifndef DWCONV_REFERENCE_ERRORS_H
#define DWCONV_REFERENCE_ERRORS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::dwconv {

template <typename... Args>
llvm::Error formatError(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Puts "`context`: " before the message of `error`.
inline llvm::Error withContext(const llvm::Twine &context, llvm::Error error) {
  return llvm::createStringError(context + ": " + toString(std::move(error)));
}

} // namespace mlir::dwconv

#endif // DWCONV_REFERENCE_ERRORS_H
