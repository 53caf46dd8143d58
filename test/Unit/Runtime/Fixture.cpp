// The runtime's test fixture.

#include "Fixture.h"

namespace mlir::dwconv::test {

void Fixture::open(dwconv_device_options options) {
  options.struct_size = sizeof(options);
  dwconv_status status = dwconv_device_open(&options, &device);
  if (status == DWCONV_UNAVAILABLE)
    GTEST_SKIP() << dwconv_last_error();
  ASSERT_OK(status);
  keep(device, dwconv_device_destroy);
}

void Fixture::release() {
  while (!kept.empty())
    kept.pop_back();
}

dwconv_program *Fixture::load(const Sample &sample) {
  std::vector<uint8_t> bytes = sample.bytes();
  dwconv_program *program = nullptr;
  EXPECT_OK(dwconv_program_load(device, bytes.data(), bytes.size(), &program));
  return keep(program, dwconv_program_destroy);
}

dwconv_buffer *Fixture::buffer(const Floats &contents) {
  size_t size = std::span(contents).size_bytes();
  dwconv_buffer *made = nullptr;
  EXPECT_OK(dwconv_buffer_create(device, size, &made));
  EXPECT_OK(dwconv_buffer_upload(made, 0, contents.data(), size));
  return keep(made, dwconv_buffer_destroy);
}

dwconv_texture *Fixture::texture(const dwconv_texture_desc &desc) {
  dwconv_texture *made = nullptr;
  EXPECT_OK(dwconv_texture_create(device, &desc, &made));
  return keep(made, dwconv_texture_destroy);
}

dwconv_value Fixture::vector(dwconv_buffer *memory, int64_t count) {
  return {.buffer = memory, .shape = &extents.emplace_back(count), .rank = 1};
}

dwconv_value Fixture::vector(const Floats &contents) {
  return vector(buffer(contents), std::ssize(contents));
}

Floats Fixture::read(const dwconv_value &vector) {
  Floats contents(vector.shape[0]);
  EXPECT_OK(dwconv_buffer_download(vector.buffer, vector.byte_offset,
                                   contents.data(),
                                   std::span(contents).size_bytes()));
  return contents;
}

dwconv_call_desc Fixture::describe(const Values &arguments,
                                   const Values &results,
                                   dwconv_call_desc desc) {
  desc.struct_size = sizeof(desc);
  desc.arguments = arguments.data();
  desc.argument_count = arguments.size();
  desc.results = results.data();
  desc.result_count = results.size();
  return desc;
}

dwconv_status Fixture::prepare(dwconv_program *program, const Values &arguments,
                               const Values &results,
                               const dwconv_call_desc &desc) {
  dwconv_call_desc whole = describe(arguments, results, desc);
  dwconv_status status = dwconv_call_prepare(program, &whole, &call);
  keep(call, dwconv_call_destroy);
  return status;
}

} // namespace mlir::dwconv::test
