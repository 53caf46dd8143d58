// The functions that `dwconv-convert-to-runtime` makes a module call. They run
// its layers through Runtime.h, on memrefs in the host's memory.
//
// Errors: compiled code has no status to return, so a failure goes to the error
// handler and ends the process.
// Threads: any number may run compiled code; those in one layer take turns.

#ifndef DWCONV_C_HOST_H
#define DWCONV_C_HOST_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// For the program. No layer may be running during these.
//===----------------------------------------------------------------------===//

/// Frees what layers keep between calls, and runs later ones on `device`, which
/// the caller keeps alive until the next use of this function. With NULL, as at
/// the start, the first layer opens the default back end's best device.
DWCONV_RUNTIME_API void dwconv_host_set_device(dwconv_device *device);

/// Replaces the handler, which at the start prints to standard error. When the
/// handler returns, the process exits with status 1.
DWCONV_RUNTIME_API void
dwconv_host_set_error_handler(void (*handler)(const char *message));

//===----------------------------------------------------------------------===//
// For compiled code, which calls `begin`, `pass` for each argument, `take` for
// each result, and `end`. A rank and a descriptor are an unranked memref, whose
// strides may be any.
//===----------------------------------------------------------------------===//

/// Starts a call of an artifact's function. `key` identifies the artifact.
DWCONV_RUNTIME_API int64_t dwconv_host_begin(int64_t key, int64_t rank,
                                             const void *artifact,
                                             int64_t function);
DWCONV_RUNTIME_API void dwconv_host_pass_integer(int64_t call, int64_t value);
DWCONV_RUNTIME_API void dwconv_host_pass_real(int64_t call, float value);
DWCONV_RUNTIME_API void dwconv_host_end(int64_t call);

/// Applies `X` to the name and the size of each element type.
#define DWCONV_HOST_ELEMENT_TYPES(X)                                           \
  X(f32, 4) X(f16, 2) X(bf16, 2) X(i32, 4) X(i16, 2) X(i8, 1)

/// `pass` uploads a tensor. The first `take` runs the function, and each
/// downloads a result.
#define DWCONV_HOST_DECLARE(type, bytes)                                       \
  DWCONV_RUNTIME_API void dwconv_host_pass_##type(int64_t call, int64_t rank,  \
                                                  const void *descriptor);     \
  DWCONV_RUNTIME_API void dwconv_host_take_##type(int64_t call, int64_t rank,  \
                                                  const void *descriptor);
DWCONV_HOST_ELEMENT_TYPES(DWCONV_HOST_DECLARE)
#undef DWCONV_HOST_DECLARE

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, readability-identifier-naming)

#endif // DWCONV_C_HOST_H
