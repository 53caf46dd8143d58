// A prepared call: the launches of one function, bound to its caller's memory.

#ifndef DWCONV_RUNTIME_CALL_H
#define DWCONV_RUNTIME_CALL_H

#include "Memory.h"
#include "Program.h"

struct dwconv_call {};

namespace mlir::dwconv::runtime {

class Call : public Object, public dwconv_call {
public:
  explicit Call(Device &device) : device(device) {}

  /// The launches that a run or recording must now make, in order.
  std::span<Launch *const> pending() const {
    return std::span(order).subspan(isPrimed ? onceCount : 0);
  }

  /// Records the pending launches with `encode`, which returns a status, after
  /// checking that the call belongs to `backend`. Allocates nothing.
  template <typename Encode>
  Status record(dwconv_backend backend, Encode encode) {
    DWCONV_TRY(checkBackend(&device, backend));
    DWCONV_TRY(encode(pending()));
    isPrimed = true;
    return DWCONV_OK;
  }

  Device &device;
  /// Slots and stand-ins for empty bindings, which outlive the launches.
  std::vector<Allocation> allocations;
  std::vector<std::unique_ptr<Launch>> launches;
  /// All launches, beginning with the `onceCount` that run once.
  std::vector<Launch *> order;
  size_t onceCount = 0;
  /// Whether those have run.
  bool isPrimed = false;
  /// The variant chosen for each dispatch.
  std::vector<uint32_t> variants;
};

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_CALL_H
