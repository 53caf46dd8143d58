// The entry point of every GoogleTest program. A skip is never a pass: CTest
// reports it, and in CI it is a failure.

#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

int main(int argc, char **argv) {
  testing::InitGoogleMock(&argc, argv);
  if (RUN_ALL_TESTS() != 0)
    return EXIT_FAILURE;
  int skipped = testing::UnitTest::GetInstance()->skipped_test_count();
  if (skipped == 0)
    return EXIT_SUCCESS;
  std::cerr << skipped << " tests are unsupported here\n";
  const char *ci = std::getenv("CI");
  constexpr int kSkipStatus = 77;
  return ci && std::string_view(ci) == "true" ? EXIT_FAILURE : kSkipStatus;
}
