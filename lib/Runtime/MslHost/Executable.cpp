// An MSL kernel compiled to a program, which each launch runs as a process.

#include "Executable.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-redundant-declaration): macOS's headers lack it.
extern char **environ;

namespace mlir::dwconv::runtime::mslhost {

#include "dwconv/MslHost/Guest.inc"

/// Enough of a log for the first error or a sanitizer's report.
static constexpr size_t kMaxLogBytes = 4000;

bool hasCompiler() { return access(kCompiler, X_OK) == 0; }

Executable::~Executable() {
  std::error_code ignored;
  if (!folder.empty())
    std::filesystem::remove_all(folder, ignored);
}

Status Executable::writeFile(const char *name, std::string_view text) const {
  std::ofstream file(folder / name, std::ios::binary);
  if (!(file << text).flush())
    return fail(DWCONV_DRIVER_ERROR, "cannot write ", (folder / name).string());
  return DWCONV_OK;
}

std::string Executable::readFile(const char *name) const {
  std::ostringstream text;
  text << std::ifstream(folder / name, std::ios::binary).rdbuf();
  return std::move(text).str();
}

Status Executable::execute(std::vector<std::string> command) const {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  auto redirect = [&](int stream, const char *name, int flags) {
    posix_spawn_file_actions_addopen(&streams, stream, (folder / name).c_str(),
                                     flags | O_CREAT, S_IRUSR | S_IWUSR);
  };
  redirect(STDIN_FILENO, "input", O_RDONLY);
  redirect(STDOUT_FILENO, "output", O_WRONLY | O_TRUNC);
  redirect(STDERR_FILENO, "log", O_WRONLY | O_TRUNC);
  pid_t child = 0;
  int error =
      posix_spawn(&child, words[0], &streams, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&streams);

  int status = 0;
  while (error == 0 && waitpid(child, &status, 0) < 0)
    error = errno == EINTR ? 0 : errno;
  if (error != 0)
    return fail(DWCONV_DRIVER_ERROR, "cannot run ", command[0], ": ",
                std::strerror(error));
  if (WIFSIGNALED(status))
    return fail(DWCONV_DRIVER_ERROR, strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0)
    return fail(DWCONV_DRIVER_ERROR, readFile("log").substr(0, kMaxLogBytes));
  return DWCONV_OK;
}

Status Executable::compile(const artifact::KernelT &kernel, bool sanitize) {
  DWCONV_TRY(readSignature(kernel, signature));
  std::error_code error;
  std::string name =
      std::filesystem::temp_directory_path(error) / "dwconv-msl-XXXXXX";
  if (error || !mkdtemp(name.data()))
    return fail(DWCONV_DRIVER_ERROR, "cannot make a temporary folder: ",
                error ? error.message() : std::strerror(errno));
  folder = name;
  DWCONV_TRY(writeFile("metal_stdlib", kMetalStdlib));
  DWCONV_TRY(writeFile("Harness.inc", kHarness));
  DWCONV_TRY(writeFile("kernel.metal",
                       std::string(kernel.code.begin(), kernel.code.end())));
  DWCONV_TRY(writeFile("main.cpp", signature.main));

  // Optimizing a large kernel takes longer than running it on a test's tensors.
  std::vector<std::string> command = {kCompiler,
                                      "-std=c++20",
                                      "-O0",
                                      "-w",
                                      "-fno-exceptions",
                                      "-nostdlib++",
                                      "-I",
                                      folder,
                                      folder / "main.cpp",
                                      "-o",
                                      folder / "kernel"};
  if (sanitize)
    command.insert(command.end(),
                   {"-fsanitize=address,alignment,signed-integer-overflow",
                    "-fno-sanitize-recover=all",
                    "-fno-sanitize-link-c++-runtime", "-gline-tables-only"});
  return within(execute(command), "cannot compile MSL");
}

template <typename T>
static void append(std::string &text, std::span<T> values) {
  text.append(reinterpret_cast<const char *>(values.data()),
              values.size_bytes());
}

Status Executable::run(std::array<uint32_t, 3> grid,
                       std::span<const Memory> memories) {
  std::string input;
  append<uint32_t>(input, grid);
  std::vector<size_t> starts;
  size_t total = 0;
  for (const Memory &memory : memories) {
    uint64_t size = memory.bytes.size();
    append<const uint64_t>(input, memory.extent);
    append<uint64_t>(input, {&size, 1});
    starts.push_back(input.size());
    append(input, memory.bytes);
    total += size;
  }
  DWCONV_TRY(writeFile("input", input));
  DWCONV_TRY(within(execute({folder / "kernel"}), "the kernel failed"));
  std::string output = readFile("output");
  if (output.size() != total)
    return fail(DWCONV_DRIVER_ERROR, "expected ", total,
                " bytes from the kernel, got ", output.size());

  // Bindings may overlap, so only the bytes that changed are copied back.
  const char *after = output.data();
  for (size_t i = 0; i < memories.size(); ++i) {
    const char *before = &input[starts[i]];
    for (std::byte &byte : memories[i].bytes) {
      if (*after != *before++)
        byte = static_cast<std::byte>(*after);
      ++after;
    }
  }
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::mslhost
