// Opens devices and loads programs.

#include "dwconv/Execution/Device.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

char RuntimeError::ID;

llvm::Error mlir::dwconv::toError(dwconv_status status) {
  if (status == DWCONV_OK)
    return llvm::Error::success();
  return llvm::make_error<RuntimeError>(status, dwconv_last_error());
}

llvm::Expected<dwconv_backend> mlir::dwconv::parseBackend(StringRef name) {
  SmallVector<StringRef> names;
  for (int index = 0; index < DWCONV_BACKEND_COUNT; ++index) {
    auto backend = static_cast<dwconv_backend>(index);
    if (names.emplace_back(dwconv_backend_name(backend)) == name)
      return backend;
  }
  return formatError("expected one of the devices {0}, got '{1}'",
                     llvm::join(names, ", "), name);
}

llvm::Expected<dwconv_device_options>
mlir::dwconv::parseDeviceName(StringRef name) {
  auto [backend, index] = name.split(':');
  dwconv_device_options options = {};
  if (llvm::Error error = parseBackend(backend).moveInto(options.backend))
    return error;
  if (name.contains(':') && index.getAsInteger(10, options.index))
    return formatError("expected a device's index, got '{0}'", index);
  return options;
}

llvm::Expected<std::vector<dwconv_device_info>>
mlir::dwconv::listDevices(dwconv_backend backend) {
  size_t count = 0;
  if (llvm::Error error =
          toError(dwconv_device_list(backend, nullptr, 0, &count)))
    return error;
  std::vector<dwconv_device_info> infos(count);
  if (llvm::Error error = toError(
          dwconv_device_list(backend, infos.data(), infos.size(), &count)))
    return error;
  infos.resize(std::min(count, infos.size()));
  return infos;
}

llvm::Expected<Device> Device::open(dwconv_device_options options) {
  options.struct_size = sizeof(options);
  dwconv_device *opened = nullptr;
  if (llvm::Error error = toError(dwconv_device_open(&options, &opened)))
    return error;
  Device device;
  device.handle.reset(opened);
  return device;
}

llvm::Expected<uint64_t> Device::run(ArrayRef<dwconv_call *> calls) const {
  uint64_t nanoseconds = 0;
  if (llvm::Error error = toError(
          dwconv_device_run(get(), calls.data(), calls.size(), &nanoseconds)))
    return error;
  return nanoseconds;
}

llvm::Expected<Program> Program::load(const Device &device,
                                      ArrayRef<uint8_t> artifact,
                                      StringRef function) {
  dwconv_program *loaded = nullptr;
  if (llvm::Error error = toError(dwconv_program_load(
          device.get(), artifact.data(), artifact.size(), &loaded)))
    return error;
  Program program;
  program.device = &device;
  program.handle.reset(loaded);
  if (llvm::Error error = toError(dwconv_program_find_function(
          loaded, function.empty() ? nullptr : function.str().c_str(),
          &program.function)))
    return error;
  return program;
}
