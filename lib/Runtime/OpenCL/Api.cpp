// Loads OpenCL's functions, and translates their results.

#include "Api.h"

#include "SharedLibrary.h"

namespace mlir::dwconv::runtime::opencl {

Status Api::load() {
  SharedLibrary library;
  DWCONV_TRY(library.open({"libOpenCL.so.1", "libOpenCL.so"}));
#define DWCONV_LOAD(name) DWCONV_TRY(library.find(#name, name));
  DWCONV_OPENCL_FUNCTIONS(DWCONV_LOAD)
#undef DWCONV_LOAD
  return DWCONV_OK;
}

Status check(cl_int result, const char *what) {
  switch (result) {
  case CL_SUCCESS:
    return DWCONV_OK;
  case CL_OUT_OF_HOST_MEMORY:
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    return fail(DWCONV_OUT_OF_MEMORY, "cannot ", what, ": out of memory");
  case CL_INVALID_WORK_GROUP_SIZE:
    return fail(DWCONV_UNSUPPORTED, "cannot ", what,
                ": the workgroup is too large for this kernel on this device");
  default:
    return fail(DWCONV_DRIVER_ERROR, "cannot ", what, ": OpenCL error ",
                result);
  }
}

} // namespace mlir::dwconv::runtime::opencl
