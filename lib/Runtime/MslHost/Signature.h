// Reads an MSL kernel's signature, as Metal would, to learn how to call it.

#ifndef DWCONV_LIB_RUNTIME_MSLHOST_SIGNATURE_H
#define DWCONV_LIB_RUNTIME_MSLHOST_SIGNATURE_H

#include "Backend.h"

namespace mlir::dwconv::runtime::mslhost {

/// What a launch supplies for one of a kernel's buffers or textures.
struct Argument {
  enum class Source : uint8_t { Binding, Parameter, ParameterBlock };

  Source source;
  /// An index into the kernel's bindings or parameters.
  size_t index = 0;
};

struct Signature {
  std::vector<Argument> arguments;
  /// A C++ program that includes "kernel.metal" and launches it.
  std::string main;
};

/// Fails if the text takes a buffer or texture that the artifact does not bind.
Status readSignature(const artifact::KernelT &kernel, Signature &out);

} // namespace mlir::dwconv::runtime::mslhost

#endif // DWCONV_LIB_RUNTIME_MSLHOST_SIGNATURE_H
