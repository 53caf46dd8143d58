// -*- C++ -*- Launches one MSL kernel on the CPU.
//
// Standard input holds the grid, and then each of the kernel's arguments as an
// extent, a size and that many bytes. The bytes go back to standard output.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

namespace harness {

[[noreturn]] inline void stop(const char *message) {
  fputs(message, stderr);
  _Exit(1);
}

inline void read(void *destination, size_t size) {
  if (fread(destination, 1, size, stdin) != size)
    stop("the launch's description is cut short");
}

/// Becomes whichever pointer or reference the kernel declares.
struct Buffer {
  template <class T> operator T *() const { return static_cast<T *>(bytes); }
  template <class T> requires(!__is_pointer(T))
  operator const T &() const { return *static_cast<const T *>(bytes); }

  void *bytes;
};

struct Texture {
  void *bytes;
  const uint64_t *extent;
  bool holdsHalves;
};

/// An allocation of the exact size, so that a sanitizer sees any overrun.
struct Argument {
  void load() {
    read(extent, sizeof(extent));
    read(&size, sizeof(size));
    if (!(bytes = malloc(size)))
      stop("out of memory");
    read(bytes, size);
  }
  Buffer buffer() const { return {bytes}; }
  Texture texture(bool holdsHalves) const { return {bytes, extent, holdsHalves}; }

  uint64_t extent[3];
  uint64_t size;
  void *bytes;
};

struct Position {
  unsigned x, y, z;
};

inline Position unflatten(uint64_t index, Position extent) {
  return {unsigned(index % extent.x), unsigned(index / extent.x % extent.y),
          unsigned(index / extent.x / extent.y)};
}

using Kernel = void (*)(const Argument *arguments, Position group, Position local);

/// The threads of a workgroup take turns, each running to its next barrier.
struct Thread {
  ucontext_t context;
  void *stack;
  bool isDone;
};

constexpr size_t kStackBytes = 256 << 10;
inline Kernel kernel;
inline Argument *arguments;
inline Position group, workgroupSize;
inline Thread *threads;
inline unsigned current;
inline ucontext_t scheduler;

template <class Vector> Vector getGridPosition(Position group, Position local) {
  return {group.x * workgroupSize.x + local.x, group.y * workgroupSize.y + local.y,
          group.z * workgroupSize.z + local.z};
}

inline void runThread() {
  kernel(arguments, group, unflatten(current, workgroupSize));
  threads[current].isDone = true;
}

inline void barrier() { swapcontext(&threads[current].context, &scheduler); }

inline void startThread(Thread &thread) {
  if (!thread.stack && !(thread.stack = malloc(kStackBytes)))
    stop("out of memory");
  thread.isDone = false;
  getcontext(&thread.context);
  thread.context.uc_stack = {.ss_sp = thread.stack, .ss_size = kStackBytes};
  thread.context.uc_link = &scheduler;
  makecontext(&thread.context, runThread, 0);
}

inline void runInTurns(unsigned count) {
  for (unsigned i = 0; i < count; ++i)
    startThread(threads[i]);
  for (unsigned done = 0; done != count;) {
    for (current = 0; current < count; ++current) {
      swapcontext(&scheduler, &threads[current].context);
      done += threads[current].isDone;
    }
    if (done != 0 && done != count)
      stop("some threads of a workgroup ended while others wait at a barrier");
  }
}

inline int launch(Kernel function, unsigned argumentCount, Position size,
                  bool hasBarriers) {
  kernel = function;
  workgroupSize = size;
  Position grid;
  read(&grid, sizeof(grid));
  unsigned count = size.x * size.y * size.z;
  arguments = static_cast<Argument *>(calloc(argumentCount + 1, sizeof(Argument)));
  threads = static_cast<Thread *>(calloc(count, sizeof(Thread)));
  if (!arguments || !threads)
    stop("out of memory");
  for (unsigned i = 0; i < argumentCount; ++i)
    arguments[i].load();

  for (uint64_t i = 0; i < uint64_t(grid.x) * grid.y * grid.z; ++i) {
    group = unflatten(i, grid);
    if (hasBarriers)
      runInTurns(count);
    else
      for (current = 0; current < count; ++current)
        runThread();
  }

  for (unsigned i = 0; i < argumentCount; ++i)
    fwrite(arguments[i].bytes, 1, arguments[i].size, stdout);
  // Leaving at once skips the leak check, which cannot run under a debugger.
  _Exit(fflush(stdout) != 0 || ferror(stdout));
}

} // namespace harness
