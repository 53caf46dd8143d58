// Recording allocates nothing, and long use leaves the heap as it was.

#include "VulkanHost.h"

#include <malloc.h>

#include <chrono>
#include <cstdlib>
#include <iostream>

static thread_local size_t allocationCount = 0;

// The other forms of these operators call them.
void *operator new(size_t size) {
  ++allocationCount;
  return std::malloc(size);
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

namespace mlir::dwconv::test {
namespace {

class HeapTest : public VulkanHost {
protected:
  void prepareScale() {
    ASSERT_OK(adopt());
    ASSERT_OK(
        prepare(load(*Sample::scale({})), {vector({1}), {}}, {vector({1})}));
  }

  /// Expects the heap not to grow over `rounds`, after as many have filled the
  /// driver's pools.
  template <typename Round>
  static void expectFlat(size_t rounds, Round round) {
    auto heapAfterRounds = [&] {
      for (size_t i = 0; i < rounds && !HasFailure(); ++i)
        round();
      return mallinfo2().uordblks + mallinfo2().hblkhd;
    };
    size_t before = heapAfterRounds();
    // Less than one leaked block of the smallest size, 32 bytes, in each round.
    EXPECT_LT(heapAfterRounds(), before + 31 * rounds);
  }
};

TEST_F(HeapTest, RecordingAllocatesNothing) {
  ASSERT_NO_FATAL_FAILURE(prepareScale());
  VkCommandBuffer commands = beginCommands();
  size_t before = allocationCount;
  dwconv_status status = dwconv_vulkan_call_record(call, commands);
  EXPECT_EQ(allocationCount, before);
  EXPECT_OK(status);
}

TEST_F(HeapTest, AMillionDispatchesKeepMemoryFlat) {
  ASSERT_NO_FATAL_FAILURE(prepareScale());
  std::vector<dwconv_call *> calls(1000, call);
  expectFlat(1000, [&] {
    EXPECT_OK(dwconv_device_run(device, calls.data(), calls.size(), nullptr));
  });
}

TEST_F(HeapTest, AThousandLoadsKeepMemoryFlat) {
  ASSERT_OK(adopt());
  std::vector<uint8_t> bytes = Sample::chain({})->bytes();
  Values arguments = {vector({1}), {}};
  Values results = {vector({1}), vector(Floats(3))};
  dwconv_call_desc desc = describe(arguments, results);
  expectFlat(1000, [&] {
    dwconv_program *program = nullptr;
    ASSERT_OK(
        dwconv_program_load(device, bytes.data(), bytes.size(), &program));
    ASSERT_OK(dwconv_call_prepare(program, &desc, &call));
    EXPECT_OK(run());
    dwconv_call_destroy(call);
    dwconv_program_destroy(program);
  });
}

// A measurement for docs/runtime.md, and no test.
TEST_F(HeapTest, DISABLED_PrintsTheHostTimeOfARecording) {
  ASSERT_NO_FATAL_FAILURE(prepareScale());
  constexpr int kRecordings = 1000;
  std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
  for (int round = 0; round < 20; ++round) {
    VkCommandBuffer commands = beginCommands();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kRecordings; ++i)
      ASSERT_OK(dwconv_vulkan_call_record(call, commands));
    best = std::min<decltype(best)>(best,
                                    std::chrono::steady_clock::now() - start);
  }
  std::cout << info().name << ": " << best.count() / kRecordings << " us\n";
}

} // namespace
} // namespace mlir::dwconv::test
