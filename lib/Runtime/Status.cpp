// Keeps each thread's latest error message.

#include "Status.h"

static thread_local std::string lastError;

const char *dwconv_last_error() { return lastError.c_str(); }

namespace mlir::dwconv::runtime {

void appendPart(std::string &text, std::string_view part) { text += part; }

void setLastError(std::string message) { lastError = std::move(message); }

} // namespace mlir::dwconv::runtime
