// Runs dwconv's kernels on a host's own wgpu-native device, memory and compute
// passes. The runtime neither retains nor releases a host's object, and each
// must outlive the handle that adopts it. Runtime.h states the other
// conventions.

#ifndef DWCONV_C_RUNTIMEWEBGPU_H
#define DWCONV_C_RUNTIMEWEBGPU_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#include <webgpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `device` comes from the shared library libwgpu_native. The runtime takes its
/// features and limits as they are, and uses its error scopes, so the host must
/// not push or pop those on another thread meanwhile.
DWCONV_RUNTIME_API dwconv_status dwconv_webgpu_device_adopt(
    WGPUAdapter adapter, WGPUDevice device, dwconv_device **out);

/// `buffer` has Storage usage, and CopyDst or CopySrc for transfers. WebGPU
/// forbids one dispatch to bind a buffer both read-only and writable.
DWCONV_RUNTIME_API dwconv_status dwconv_webgpu_buffer_adopt(
    dwconv_device *device, WGPUBuffer buffer, dwconv_buffer **out);

/// `texture` has one mip level, with TextureBinding usage to be read and
/// StorageBinding usage to be written.
DWCONV_RUNTIME_API dwconv_status dwconv_webgpu_texture_adopt(
    dwconv_device *device, WGPUTexture texture, const dwconv_texture_desc *desc,
    dwconv_texture **out);

/// Encodes a call into `pass`, replacing its pipeline and bind groups. WebGPU
/// inserts the barriers. A call's first encoding holds the dispatches that run
/// once, so submit that one first, or use dwconv_call_refresh.
DWCONV_RUNTIME_API dwconv_status
dwconv_webgpu_call_encode(dwconv_call *call, WGPUComputePassEncoder pass);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif // DWCONV_C_RUNTIMEWEBGPU_H
