// The compiler's C API, for engines with no MLIR in them: describe a
// convolution or pass IR, and get an artifact and each kernel's code.
//
// Every function may be called from any number of threads at once. None prints,
// exits, keeps a pointer that it is given or leaves any state behind.

#ifndef DWCONV_C_COMPILER_H
#define DWCONV_C_COMPILER_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#define DWCONV_COMPILER_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dwconv_compilation dwconv_compilation;

typedef enum dwconv_language {
  /// The device's or the module's, else SPIR-V.
  DWCONV_LANGUAGE_DEFAULT = 0,
  DWCONV_LANGUAGE_SPIRV,
  DWCONV_LANGUAGE_MSL,
  DWCONV_LANGUAGE_WGSL,
  DWCONV_LANGUAGE_OPENCL,
  DWCONV_LANGUAGE_GLSL,
} dwconv_language;

/// The layouts inside a function, as `--packing` names them.
typedef enum dwconv_packing {
  DWCONV_PACKING_AUTO = 0,
  DWCONV_PACKING_NONE,
  DWCONV_PACKING_C4,
  DWCONV_PACKING_TEXTURE,
} dwconv_packing;

/// Start from `{sizeof(dwconv_compile_options)}`: zero is each field's default.
typedef struct dwconv_compile_options {
  size_t struct_size;
  /// A profile's name, or "all". If NULL: `device`, else the module's target,
  /// else the portable profile.
  const char *profile;
  /// From dwconv_device_get_info, or filled in by the engine.
  const dwconv_device_info *device;
  dwconv_language language;
  dwconv_packing packing;
  /// The path of a tuning database.
  const char *tuning_database;
  /// Binds every buffer with a run-time offset and strides.
  bool views;
} dwconv_compile_options;

/// On integers, the first two clamp from the result's zero point upward; the
/// rest need floats.
typedef enum dwconv_activation {
  DWCONV_ACTIVATION_NONE = 0,
  DWCONV_ACTIVATION_RELU,
  DWCONV_ACTIVATION_RELU6,
  DWCONV_ACTIVATION_SIGMOID,
  DWCONV_ACTIVATION_SILU,
  DWCONV_ACTIVATION_HARDSWISH,
  DWCONV_ACTIVATION_GELU,
  DWCONV_ACTIVATION_GELU_TANH,
} dwconv_activation;

typedef enum dwconv_pad_mode {
  DWCONV_PAD_CONSTANT = 0,
  DWCONV_PAD_EDGE,
  DWCONV_PAD_REFLECT,
} dwconv_pad_mode;

/// The input and the window along one spatial axis.
typedef struct dwconv_conv_axis {
  /// The input's extent, or DWCONV_DYNAMIC.
  int64_t size;
  int64_t taps;
  /// Zero stands for 1.
  int64_t stride, dilation;
  int64_t pad_low, pad_high;
  /// What a transposed convolution adds at the high end of its result.
  int64_t output_padding;
} dwconv_conv_axis;

/// One convolution. Start from `{sizeof(dwconv_conv_desc)}`: zero is each
/// field's default. Its function takes the input, the filter, then as far as it
/// has them the bias, the state, and an integer result's multipliers and
/// shifts.
typedef struct dwconv_conv_desc {
  size_t struct_size;
  /// The function's name; "conv" if NULL.
  const char *name;
  /// A count, or DWCONV_DYNAMIC. Zero stands for 1.
  int64_t batch;
  /// The input's. DWCONV_DYNAMIC needs a depthwise convolution.
  int64_t channels;
  /// Zero stands for `channels` in both, which is a depthwise convolution.
  int64_t output_channels, groups;
  /// How many of `axes` there are: w; h and w; or d, h and w.
  uint32_t rank;
  dwconv_conv_axis axes[3];
  /// Strides spread the input and pads crop the result.
  bool transposed;
  /// Takes the positions that precede a 1D input, and returns the next ones.
  bool has_state;
  bool has_bias;
  dwconv_pad_mode pad_mode;
  dwconv_activation activation;

  /// "f32", "f16", "bf16", "i8" or "u8". The input's defaults to "f32", and the
  /// others to the input's.
  const char *input_type, *filter_type, *output_type;
  /// Such as "nchw", "nchw4" or "texture(w, h, nc)". The input's defaults to
  /// "nhwc", and the others to what suits the input's.
  const char *input_layout, *filter_layout, *bias_layout, *output_layout;
  int32_t input_zero_point, filter_zero_point, output_zero_point;
  /// Takes one multiplier and one shift, as scalars, for all channels.
  bool per_tensor_scale;
  /// Such as "strategy = direct, threads = 64"; NULL leaves the choice open.
  const char *schedule;
} dwconv_conv_desc;

/// Compiles a convolution. NULL `options` are the defaults. `*out` is set even
/// on failure, to hold the messages; the caller destroys it.
DWCONV_COMPILER_API dwconv_status dwconv_compile_conv(
    const dwconv_conv_desc *conv, const dwconv_compile_options *options,
    dwconv_compilation **out);

/// The same for `size` bytes of MLIR text or bytecode, in dwconv, linalg or
/// TOSA.
DWCONV_COMPILER_API dwconv_status dwconv_compile_ir(
    const void *ir, size_t size, const dwconv_compile_options *options,
    dwconv_compilation **out);

/// Frees whatever the functions below returned. Destroying NULL is allowed.
DWCONV_COMPILER_API void
dwconv_compilation_destroy(dwconv_compilation *compilation);

/// The errors and remarks, one a line. Never NULL.
DWCONV_COMPILER_API const char *
dwconv_compilation_messages(const dwconv_compilation *compilation);

/// A zero byte follows the `size` bytes of `data`, which is aligned for SPIR-V.
typedef struct dwconv_file {
  const char *name;
  const void *data;
  size_t size;
} dwconv_file;

/// The bytes for dwconv_program_load, or NULL after a failure.
DWCONV_COMPILER_API const dwconv_file *
dwconv_compilation_artifact(const dwconv_compilation *compilation);

/// What `--emit-dir` writes: each kernel in order, each constant, "launch.h"
/// and "manifest.json". NULL past the last.
DWCONV_COMPILER_API const dwconv_file *
dwconv_compilation_file(const dwconv_compilation *compilation, size_t index);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,readability-identifier-naming)

#endif // DWCONV_C_COMPILER_H
