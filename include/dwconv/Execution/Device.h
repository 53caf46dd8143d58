// Owning wrappers of the runtime's handles, which report failure as
// llvm::Error.

#ifndef DWCONV_EXECUTION_DEVICE_H
#define DWCONV_EXECUTION_DEVICE_H

#include "dwconv-c/Runtime.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace mlir::dwconv {

/// A status other than DWCONV_OK, with the runtime's message.
class RuntimeError : public llvm::ErrorInfo<RuntimeError> {
public:
  static char ID; // NOLINT(readability-identifier-naming)

  RuntimeError(dwconv_status status, std::string text)
      : status(status), text(std::move(text)) {}

  dwconv_status getStatus() const { return status; }
  void log(raw_ostream &os) const override { os << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

private:
  dwconv_status status;
  std::string text;
};

/// Turns the status of this thread's latest runtime call into an error.
llvm::Error toError(dwconv_status status);

struct HandleDeleter {
  void operator()(dwconv_device *device) { dwconv_device_destroy(device); }
  void operator()(dwconv_program *program) { dwconv_program_destroy(program); }
  void operator()(dwconv_buffer *buffer) { dwconv_buffer_destroy(buffer); }
  void operator()(dwconv_texture *texture) { dwconv_texture_destroy(texture); }
  void operator()(dwconv_call *call) { dwconv_call_destroy(call); }
};

template <typename T>
using Handle = std::unique_ptr<T, HandleDeleter>;

/// Returns the back end that `dwconv_backend_name` calls `name`.
llvm::Expected<dwconv_backend> parseBackend(StringRef name);

/// Reads a back end's name, or one and a device's index as in `vulkan:1`.
llvm::Expected<dwconv_device_options> parseDeviceName(StringRef name);

/// Returns a back end's devices, best first.
llvm::Expected<std::vector<dwconv_device_info>>
listDevices(dwconv_backend backend);

class Device {
public:
  /// Fills in `options.struct_size`.
  static llvm::Expected<Device> open(dwconv_device_options options = {});

  dwconv_device *get() const { return handle.get(); }
  const dwconv_device_info &getInfo() const {
    return *dwconv_device_get_info(get());
  }

  /// Runs `calls` in order, and returns the device's time in nanoseconds.
  llvm::Expected<uint64_t> run(ArrayRef<dwconv_call *> calls) const;

private:
  Handle<dwconv_device> handle;
};

/// One function of an artifact, loaded on a device that must outlive it.
class Program {
public:
  /// An empty `function` names the artifact's only one.
  static llvm::Expected<Program> load(const Device &device,
                                      ArrayRef<uint8_t> artifact,
                                      StringRef function = {});

  dwconv_program *get() const { return handle.get(); }
  const Device &getDevice() const { return *device; }
  size_t getFunctionIndex() const { return function; }
  const dwconv_function_info &getInfo() const {
    return *dwconv_program_function(get(), function);
  }

private:
  const Device *device = nullptr;
  Handle<dwconv_program> handle;
  size_t function = 0;
};

} // namespace mlir::dwconv

#endif // DWCONV_EXECUTION_DEVICE_H
