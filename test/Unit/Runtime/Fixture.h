// A test fixture that owns a device and whatever a test makes from it.

#ifndef DWCONV_TEST_UNIT_RUNTIME_FIXTURE_H
#define DWCONV_TEST_UNIT_RUNTIME_FIXTURE_H

#include "Artifacts.h"
#include "dwconv-c/Runtime.h"

#include <gmock/gmock.h>

#include <deque>

#define ASSERT_OK(call) ASSERT_EQ(call, DWCONV_OK) << dwconv_last_error()
#define EXPECT_OK(call) EXPECT_EQ(call, DWCONV_OK) << dwconv_last_error()

namespace mlir::dwconv::test {

using Floats = std::vector<float>;
using Values = std::vector<dwconv_value>;

/// Matches a status, and a part of the message that goes with it.
MATCHER_P2(FailsWith, status, text, "") { // NOLINT
  *result_listener << "with the message: " << dwconv_last_error();
  return arg == status &&
         std::string_view(dwconv_last_error()).find(text) != std::string::npos;
}

class Fixture : public testing::Test {
protected:
  ~Fixture() override { release(); }

  /// Opens `device`, or skips the test if the back end has none.
  void open(dwconv_device_options options);
  /// Destroys everything kept, newest first.
  void release();

  template <typename Handle>
  Handle *keep(Handle *handle, void (*destroy)(Handle *)) {
    kept.emplace_back(handle, destroy);
    return handle;
  }

  dwconv_program *load(const Sample &sample);
  dwconv_buffer *buffer(const Floats &contents);
  dwconv_texture *texture(const dwconv_texture_desc &desc);
  /// A vector of `count` elements, or one that holds `contents`.
  dwconv_value vector(dwconv_buffer *memory, int64_t count);
  dwconv_value vector(const Floats &contents);
  static Floats read(const dwconv_value &vector);

  /// `desc` with these arguments and results.
  static dwconv_call_desc describe(const Values &arguments,
                                   const Values &results,
                                   dwconv_call_desc desc = {});
  /// Sets `call`.
  dwconv_status prepare(dwconv_program *program, const Values &arguments,
                        const Values &results,
                        const dwconv_call_desc &desc = {});
  dwconv_status run() { return dwconv_device_run(device, &call, 1, nullptr); }
  const dwconv_device_info &info() const {
    return *dwconv_device_get_info(device);
  }

  dwconv_device *device = nullptr;
  dwconv_call *call = nullptr;

private:
  std::vector<std::shared_ptr<void>> kept;
  std::deque<int64_t> extents;
};

} // namespace mlir::dwconv::test

#endif // DWCONV_TEST_UNIT_RUNTIME_FIXTURE_H
