// Runs dwconv's kernels on a host's own OpenCL queue and memory. The runtime
// neither retains nor releases a host's object, and each must outlive the
// handle that adopts it. Runtime.h states the other conventions.

#ifndef DWCONV_C_RUNTIMEOPENCL_H
#define DWCONV_C_RUNTIMEOPENCL_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `queue` is in order. Timing a run needs it to have profiling enabled.
DWCONV_RUNTIME_API dwconv_status
dwconv_opencl_device_adopt(cl_command_queue queue, dwconv_device **out);

/// A buffer that is bound at an offset, or twice, must not be a sub-buffer.
DWCONV_RUNTIME_API dwconv_status dwconv_opencl_buffer_adopt(
    dwconv_device *device, cl_mem buffer, dwconv_buffer **out);

/// `image` is CL_RGBA, of CL_FLOAT or CL_HALF_FLOAT as `desc` says.
DWCONV_RUNTIME_API dwconv_status dwconv_opencl_texture_adopt(
    dwconv_device *device, cl_mem image, const dwconv_texture_desc *desc,
    dwconv_texture **out);

/// Enqueues a call on its device's queue, and neither flushes nor waits. The
/// queue's order stands in for barriers. The call must outlive the work.
DWCONV_RUNTIME_API dwconv_status dwconv_opencl_call_enqueue(dwconv_call *call);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif // DWCONV_C_RUNTIMEOPENCL_H
