// How the runtime reports failure: a status, and a message kept for the thread.

#ifndef DWCONV_RUNTIME_STATUS_H
#define DWCONV_RUNTIME_STATUS_H

#include "dwconv-c/Runtime.h"

#include <concepts>
#include <string>
#include <string_view>

/// Returns from the enclosing function if `expression` is not DWCONV_OK.
#define DWCONV_TRY(expression)                                                 \
  do {                                                                         \
    if (dwconv_status tried = (expression); tried != DWCONV_OK)                \
      return tried;                                                            \
  } while (false)

namespace mlir::dwconv::runtime {

using Status = dwconv_status;

void appendPart(std::string &text, std::string_view part);
void appendPart(std::string &text, std::integral auto part) {
  appendPart(text, std::to_string(part));
}

/// Joins strings and integers.
template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  (appendPart(text, parts), ...);
  return text;
}

void setLastError(std::string message);

/// Sets the thread's message to the joined `parts`, and returns `status`.
template <typename... Parts>
[[nodiscard, gnu::cold]] Status fail(Status status, const Parts &...parts) {
  setLastError(concat(parts...));
  return status;
}

/// Returns `status`. If it is a failure, puts `context` before its message.
template <typename... Parts>
[[nodiscard]] Status within(Status status, const Parts &...context) {
  if (status == DWCONV_OK)
    return status;
  return fail(status, context..., ": ", dwconv_last_error());
}

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_STATUS_H
