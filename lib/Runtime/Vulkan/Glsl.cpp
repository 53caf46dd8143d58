// Compiles GLSL kernels to SPIR-V with glslang.

#include "Pipeline.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

namespace mlir::dwconv::runtime::vulkan {

Status compileGlsl(const artifact::KernelT &kernel,
                   std::vector<uint32_t> &words) {
  // glslang counts its users, and keeps its built-in tables while it has one.
  [[maybe_unused]] static const int kInitialized = glslang_initialize_process();

  std::string source(kernel.code.begin(), kernel.code.end());
  glslang_input_t input{.language = GLSLANG_SOURCE_GLSL,
                        .stage = GLSLANG_STAGE_COMPUTE,
                        .client = GLSLANG_CLIENT_VULKAN,
                        .client_version = GLSLANG_TARGET_VULKAN_1_1,
                        .target_language = GLSLANG_TARGET_SPV,
                        .target_language_version = GLSLANG_TARGET_SPV_1_3,
                        .code = source.c_str(),
                        .default_version = 450,
                        .default_profile = GLSLANG_NO_PROFILE,
                        .messages = GLSLANG_MSG_DEFAULT_BIT,
                        .resource = glslang_default_resource()};
  std::unique_ptr<glslang_shader_t, decltype(&glslang_shader_delete)> shader(
      glslang_shader_create(&input), glslang_shader_delete);
  if (!glslang_shader_preprocess(shader.get(), &input) ||
      !glslang_shader_parse(shader.get(), &input))
    return fail(DWCONV_DRIVER_ERROR, "cannot compile GLSL: ",
                glslang_shader_get_info_log(shader.get()));

  std::unique_ptr<glslang_program_t, decltype(&glslang_program_delete)> program(
      glslang_program_create(), glslang_program_delete);
  glslang_program_add_shader(program.get(), shader.get());
  if (!glslang_program_link(program.get(), GLSLANG_MSG_SPV_RULES_BIT |
                                               GLSLANG_MSG_VULKAN_RULES_BIT))
    return fail(DWCONV_DRIVER_ERROR, "cannot link GLSL: ",
                glslang_program_get_info_log(program.get()));
  glslang_program_SPIRV_generate(program.get(), input.stage);
  words.resize(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), words.data());
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::vulkan
