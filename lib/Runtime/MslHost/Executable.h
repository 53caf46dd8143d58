// An MSL kernel compiled to a program, which each launch runs as a process.

#ifndef DWCONV_LIB_RUNTIME_MSLHOST_EXECUTABLE_H
#define DWCONV_LIB_RUNTIME_MSLHOST_EXECUTABLE_H

#include "Signature.h"

#include <filesystem>

namespace mlir::dwconv::runtime::mslhost {

/// Whether the compiler that the build found is still there.
bool hasCompiler();

/// Memory that a launch may read and write.
struct Memory {
  std::span<std::byte> bytes;
  /// Zero unless it is a texture.
  std::array<uint64_t, 3> extent{};
};

/// A process of its own keeps a faulty kernel from harming its host, and lets
/// it use sanitizers that the host was not built with.
class Executable final : public Pipeline {
public:
  ~Executable() override;

  Status compile(const artifact::KernelT &kernel, bool sanitize);
  const std::vector<Argument> &getArguments() const {
    return signature.arguments;
  }
  /// Takes one memory for each argument. Only one thread may run it at a time.
  Status run(std::array<uint32_t, 3> grid, std::span<const Memory> memories);

private:
  Status writeFile(const char *name, std::string_view text) const;
  std::string readFile(const char *name) const;
  /// Runs a command, with the files "input", "output" and "log" as its streams.
  Status execute(std::vector<std::string> command) const;

  Signature signature;
  std::filesystem::path folder;
};

} // namespace mlir::dwconv::runtime::mslhost

#endif // DWCONV_LIB_RUNTIME_MSLHOST_EXECUTABLE_H
