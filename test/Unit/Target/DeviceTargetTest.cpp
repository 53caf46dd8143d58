// What a live device's description becomes as a target.

#include "dwconv/Compiler/Compile.h"

#include <gtest/gtest.h>

using namespace mlir::dwconv;

TEST(DeviceTargetTest, KeepsOnlyTheFeaturesThatKernelsUse) {
  dwconv_device_info device = {};
  device.features = DWCONV_FEATURE_FLOAT16 | DWCONV_FEATURE_UNCHECKED_ACCESS;
  EXPECT_EQ(getDeviceTarget(device).features, Feature::Float16);
}
