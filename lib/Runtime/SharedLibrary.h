// Loads a driver at run time, so that a missing one is a message and not a link
// error.

#ifndef DWCONV_RUNTIME_SHAREDLIBRARY_H
#define DWCONV_RUNTIME_SHAREDLIBRARY_H

#include "Status.h"

#include <dlfcn.h>

namespace mlir::dwconv::runtime {

class SharedLibrary {
public:
  /// Opens the first of `names` that loads. It stays loaded until the process
  /// ends, since drivers leave threads and exit handlers behind.
  Status open(std::initializer_list<const char *> names) {
    std::string reason;
    for (const char *name : names) {
      handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
      if (handle)
        return DWCONV_OK;
      if (reason.empty())
        reason = dlerror();
    }
    return fail(DWCONV_UNAVAILABLE, "cannot load the driver: ", reason);
  }

  template <typename Function>
  Status find(const char *name, Function *&function) const {
    function = reinterpret_cast<Function *>(dlsym(handle, name));
    return function ? DWCONV_OK
                    : fail(DWCONV_UNAVAILABLE, "the driver lacks ", name);
  }

private:
  void *handle = nullptr;
};

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_SHAREDLIBRARY_H
