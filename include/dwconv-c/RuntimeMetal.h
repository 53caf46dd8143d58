// Runs dwconv's kernels on a host's own Metal queue, memory and encoders.
// Objects are passed as `void *`: a metal-cpp pointer, or an `id` cast with
// `__bridge`. A handle retains what it adopts. Runtime.h states the other
// conventions.

#ifndef DWCONV_C_RUNTIMEMETAL_H
#define DWCONV_C_RUNTIMEMETAL_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/// `queue` is an MTLCommandQueue. The runtime commits to it when it runs calls,
/// transfers, or prepares a call with constants.
DWCONV_RUNTIME_API dwconv_status dwconv_metal_device_adopt(void *queue,
                                                           dwconv_device **out);

/// `buffer` is an MTLBuffer.
DWCONV_RUNTIME_API dwconv_status dwconv_metal_buffer_adopt(
    dwconv_device *device, void *buffer, dwconv_buffer **out);

/// `texture` is an MTLTexture, with shader-read usage to be read and
/// shader-write usage to be written.
DWCONV_RUNTIME_API dwconv_status dwconv_metal_texture_adopt(
    dwconv_device *device, void *texture, const dwconv_texture_desc *desc,
    dwconv_texture **out);

/// Encodes a call into `encoder`, an MTLComputeCommandEncoder of the serial
/// dispatch type, which orders the dispatches. It replaces the pipeline, and
/// the buffers and textures at the kernels' indices. A call's first encoding
/// holds the dispatches that run once, so commit that one first, or use
/// dwconv_call_refresh. The call must outlive the command buffer.
DWCONV_RUNTIME_API dwconv_status dwconv_metal_call_encode(dwconv_call *call,
                                                          void *encoder);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif // DWCONV_C_RUNTIMEMETAL_H
