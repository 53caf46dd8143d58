// The C API for running prepared calls.

#include "Call.h"

using namespace mlir::dwconv::runtime;

void dwconv_call_destroy(dwconv_call *call) {
  delete static_cast<Call *>(call);
}

uint32_t dwconv_call_variant(const dwconv_call *call, size_t dispatch) {
  const auto &variants = static_cast<const Call *>(call)->variants;
  return dispatch < variants.size() ? variants[dispatch] : DWCONV_ANY_VARIANT;
}

void dwconv_call_refresh(dwconv_call *call) {
  static_cast<Call *>(call)->isPrimed = false;
}

static Status runCalls(Device &device, std::span<dwconv_call *const> calls,
                       uint64_t *nanoseconds) {
  std::vector<Launch *> batch;
  auto submit = [&]() -> Status {
    uint64_t time = 0;
    if (!batch.empty())
      DWCONV_TRY(device.run(batch, nanoseconds ? &time : nullptr));
    if (nanoseconds)
      *nanoseconds += time;
    batch.clear();
    return DWCONV_OK;
  };

  for (dwconv_call *handle : calls) {
    auto &call = *static_cast<Call *>(handle);
    // What runs once is kept out of the time, but not moved ahead of earlier
    // calls, which may write its inputs.
    if (nanoseconds && !call.isPrimed && call.onceCount != 0) {
      DWCONV_TRY(submit());
      DWCONV_TRY(device.run(call.pending().first(call.onceCount), nullptr));
      call.isPrimed = true;
    }
    batch.insert(batch.end(), call.pending().begin(), call.pending().end());
    call.isPrimed = true;
  }
  return submit();
}

dwconv_status dwconv_device_run(dwconv_device *device,
                                dwconv_call *const *calls, size_t count,
                                uint64_t *nanoseconds) {
  if (nanoseconds)
    *nanoseconds = 0;
  for (size_t i = 0; i < count; ++i)
    if (!calls[i] || &static_cast<Call *>(calls[i])->device != device)
      return fail(DWCONV_INVALID_ARGUMENT, "expected call ", i,
                  " to be prepared for this device");
  Status status =
      runCalls(*static_cast<Device *>(device), {calls, count}, nanoseconds);
  if (status != DWCONV_OK)
    for (dwconv_call *call : std::span(calls, count))
      dwconv_call_refresh(call);
  return status;
}
