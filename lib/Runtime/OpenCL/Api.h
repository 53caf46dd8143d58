// The OpenCL 1.2 functions that the back end uses, loaded at run time.

#ifndef DWCONV_RUNTIME_OPENCL_API_H
#define DWCONV_RUNTIME_OPENCL_API_H

#include "Handle.h"
#include "Status.h"

#include <CL/cl.h>

// clang-format off
#define DWCONV_OPENCL_FUNCTIONS(X)                                             \
  X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo)                     \
  X(clCreateContext) X(clReleaseContext)                                       \
  X(clCreateCommandQueue) X(clGetCommandQueueInfo) X(clReleaseCommandQueue)    \
  X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage)                      \
  X(clGetMemObjectInfo) X(clReleaseMemObject)                                  \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer)                               \
  X(clEnqueueReadImage) X(clEnqueueWriteImage)                                 \
  X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo)      \
  X(clReleaseProgram) X(clCreateKernel) X(clSetKernelArg) X(clReleaseKernel)   \
  X(clEnqueueNDRangeKernel) X(clFinish)                                        \
  X(clWaitForEvents) X(clGetEventProfilingInfo) X(clReleaseEvent)
// clang-format on

namespace mlir::dwconv::runtime::opencl {

template <typename Pointer>
using Owned = Handle<Pointer, cl_int>;

struct Api {
  Status load();

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DWCONV_DECLARE(name)                                                   \
  std::add_pointer_t<decltype(::name)> name = nullptr;
  DWCONV_OPENCL_FUNCTIONS(DWCONV_DECLARE)
#undef DWCONV_DECLARE
  // NOLINTEND(bugprone-macro-parentheses)
};

/// Turns the result of an attempt to do `what` into a status.
[[nodiscard]] Status check(cl_int result, const char *what);

/// Makes `out` with `make`, whose last parameter receives its error.
template <typename Pointer, typename Make, typename... Arguments>
Status create(Owned<Pointer> &out, cl_int (*release)(Pointer), const char *what,
              Make make, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  out = own(make(arguments..., &result), release);
  return check(result, what);
}

/// These read a property with a clGet...Info function; zero or empty on
/// failure.
template <typename T, typename Get, typename... Arguments>
T query(Get get, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles.
  get(arguments..., sizeof(T), static_cast<void *>(&value), nullptr);
  return value;
}

template <typename Get, typename... Arguments>
std::string queryText(Get get, Arguments... arguments) {
  size_t size = 0;
  get(arguments..., 0, nullptr, &size);
  std::string text(size, '\0');
  get(arguments..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

} // namespace mlir::dwconv::runtime::opencl

#endif // DWCONV_RUNTIME_OPENCL_API_H
