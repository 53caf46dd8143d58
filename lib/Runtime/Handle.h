// Owns a C API's object through the function that releases it.

#ifndef DWCONV_RUNTIME_HANDLE_H
#define DWCONV_RUNTIME_HANDLE_H

#include <memory>

namespace mlir::dwconv::runtime {

template <typename Pointer, typename Result>
struct Releaser {
  void operator()(Pointer object) const { release(object); }
  Result (*release)(Pointer);
};

template <typename Pointer, typename Result = void>
using Handle =
    std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<Pointer, Result>>;

template <typename Pointer, typename Result>
Handle<Pointer, Result> own(Pointer object, Result (*release)(Pointer)) {
  return {object, {release}};
}

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_HANDLE_H
