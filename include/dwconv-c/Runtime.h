// The runtime's C API: open a device, load an artifact, prepare a call once and
// run it often. Runtime<BackEnd>.h adds the adoption of a host's own objects.
//
// Errors: a function that fails returns a status other than DWCONV_OK, leaves
// handle outputs NULL and leaks nothing; dwconv_last_error() says why.
// Lifetimes: a device outlives everything made from it; a program, and the
// buffers and textures that a call binds, outlive the call. Pointers passed in
// are not kept. Destroying NULL is allowed.
// Threads: any number of threads may share a device, its programs, buffers and
// textures. A call belongs to one thread at a time.

#ifndef DWCONV_C_RUNTIME_H
#define DWCONV_C_RUNTIME_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DWCONV_RUNTIME_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dwconv_device dwconv_device;
typedef struct dwconv_buffer dwconv_buffer;
typedef struct dwconv_texture dwconv_texture;
typedef struct dwconv_program dwconv_program;
typedef struct dwconv_call dwconv_call;

typedef enum dwconv_status {
  DWCONV_OK = 0,
  /// A wrong count, shape, range or alignment, or a failed precondition.
  DWCONV_INVALID_ARGUMENT,
  /// The artifact is damaged, or from a newer version.
  DWCONV_INVALID_ARTIFACT,
  /// The back end, its driver or the device is missing.
  DWCONV_UNAVAILABLE,
  /// The device lacks a feature, or a size is past one of its limits.
  DWCONV_UNSUPPORTED,
  DWCONV_OUT_OF_MEMORY,
  /// The device is unusable: destroy it and all that was made from it.
  DWCONV_DEVICE_LOST,
  /// The driver failed or refused a kernel, or validation reported a fault.
  DWCONV_DRIVER_ERROR,
} dwconv_status;

/// Describes this thread's latest failure. Valid until its next one.
DWCONV_RUNTIME_API const char *dwconv_last_error(void);

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

typedef enum dwconv_backend {
  /// Metal on Apple's systems, and Vulkan elsewhere.
  DWCONV_BACKEND_DEFAULT = 0,
  /// Runs SPIR-V, and GLSL if built with glslang.
  DWCONV_BACKEND_VULKAN,
  DWCONV_BACKEND_METAL,
  /// Runs MSL on the CPU, for testing.
  DWCONV_BACKEND_MSL_HOST,
  DWCONV_BACKEND_OPENCL,
  DWCONV_BACKEND_WEBGPU,
  DWCONV_BACKEND_COUNT,
} dwconv_backend;

/// "default", "vulkan", "metal", "msl-host", "opencl", "webgpu" or "unknown".
DWCONV_RUNTIME_API const char *dwconv_backend_name(dwconv_backend backend);

/// Optional features, as bits. The values are those of the artifact.
typedef enum dwconv_feature {
  DWCONV_FEATURE_STORAGE16 = 1 << 0,
  DWCONV_FEATURE_STORAGE8 = 1 << 1,
  DWCONV_FEATURE_FLOAT16 = 1 << 2,
  /// f32 arithmetic can be asked to keep NaN, infinity and signed zero.
  DWCONV_FEATURE_PRESERVE_NAN = 1 << 3,
  DWCONV_FEATURE_COOPERATIVE_MATRIX = 1 << 4,
  /// The driver's bounds checks can be switched off. No kernel needs this, and
  /// all are faster with it.
  DWCONV_FEATURE_UNCHECKED_ACCESS = 1 << 5,
} dwconv_feature;

/// A subgroup's f16[m][k] x f16[k][n] + f32[m][n].
typedef struct dwconv_matrix_shape {
  uint32_t m, n, k;
} dwconv_matrix_shape;

enum { DWCONV_MAX_MATRIX_SHAPES = 16, DWCONV_MAX_RANK = 8 };

typedef struct dwconv_device_info {
  dwconv_backend backend;
  char name[256];
  char driver_version[256];
  /// The PCI vendor, such as 0x10de; zero if unknown.
  uint32_t vendor_id;
  bool is_cpu;
  /// dwconv_feature bits.
  uint32_t features;
  uint32_t matrix_shape_count;
  dwconv_matrix_shape matrix_shapes[DWCONV_MAX_MATRIX_SHAPES];
  /// Zero if unknown.
  uint32_t subgroup_size;
  uint32_t max_invocations;
  uint32_t max_workgroup_size[3];
  uint32_t max_workgroup_bytes;
  /// In workgroups.
  uint32_t max_grid[3];
  /// Texels along one axis; zero if the device has no such textures.
  uint32_t max_texture_2d;
  uint32_t max_texture_3d;
  uint64_t max_buffer_bytes;
  uint64_t max_binding_bytes;
  /// Offsets of bound buffers are multiples of this.
  uint32_t buffer_offset_alignment;
  uint32_t max_storage_buffers;
  uint32_t max_push_constant_bytes;
  /// The loop iterations after which the driver silently ends an invocation's
  /// loops; zero if it never does.
  uint32_t max_loop_iterations;
} dwconv_device_info;

/// Lists a back end's devices, best first: discrete GPUs, other GPUs, then CPU
/// drivers. Writes up to `capacity` of them, and how many exist to `*count`.
DWCONV_RUNTIME_API dwconv_status dwconv_device_list(dwconv_backend backend,
                                                    dwconv_device_info *infos,
                                                    size_t capacity,
                                                    size_t *count);

/// Start from `{sizeof(dwconv_device_options)}`: zero is each field's default.
typedef struct dwconv_device_options {
  size_t struct_size;
  dwconv_backend backend;
  /// A position in dwconv_device_list's order.
  uint32_t index;
  /// dwconv_feature bits to leave off; UINT32_MAX for all.
  uint32_t disabled_features;
  /// Turns on Vulkan's validation layer, and fails if it is not installed.
  /// However the layer was turned on, a warning or error from it makes the
  /// next prepare, run or transfer fail with its text.
  bool validate;
  /// Lets dwconv_program_kernel_statistics report.
  bool kernel_statistics;
  /// Bytes from dwconv_device_pipeline_cache. Another device's are ignored.
  const void *pipeline_cache;
  size_t pipeline_cache_size;
} dwconv_device_options;

/// Opens a device. With NULL `options`, the default back end's best.
DWCONV_RUNTIME_API dwconv_status
dwconv_device_open(const dwconv_device_options *options, dwconv_device **out);
DWCONV_RUNTIME_API void dwconv_device_destroy(dwconv_device *device);

/// The limits and the enabled features. Lives as long as `device`.
DWCONV_RUNTIME_API const dwconv_device_info *
dwconv_device_get_info(const dwconv_device *device);

/// Sets `*size` to the size of the device's compiled pipelines, and copies them
/// to `bytes` if they fit `capacity`. Zero on back ends that keep no cache.
DWCONV_RUNTIME_API dwconv_status dwconv_device_pipeline_cache(
    dwconv_device *device, void *bytes, size_t capacity, size_t *size);

//===----------------------------------------------------------------------===//
// Buffers and textures. They live in device memory and start with unspecified
// contents. Transfers return when they are complete. They take any range, but
// two threads must not upload parts of one 4-byte word at once.
//===----------------------------------------------------------------------===//

/// `size` may be zero. It is rounded up to a multiple of 4.
DWCONV_RUNTIME_API dwconv_status dwconv_buffer_create(dwconv_device *device,
                                                      uint64_t size,
                                                      dwconv_buffer **out);
DWCONV_RUNTIME_API void dwconv_buffer_destroy(dwconv_buffer *buffer);
DWCONV_RUNTIME_API dwconv_status dwconv_buffer_upload(dwconv_buffer *buffer,
                                                      uint64_t offset,
                                                      const void *bytes,
                                                      size_t size);
DWCONV_RUNTIME_API dwconv_status dwconv_buffer_download(dwconv_buffer *buffer,
                                                        uint64_t offset,
                                                        void *bytes,
                                                        size_t size);

typedef enum dwconv_storage {
  DWCONV_STORAGE_BUFFER = 0,
  DWCONV_STORAGE_TEXTURE_2D,
  DWCONV_STORAGE_TEXTURE_3D,
  DWCONV_STORAGE_SCALAR,
} dwconv_storage;

typedef enum dwconv_texture_format {
  DWCONV_FORMAT_RGBA32F = 0,
  DWCONV_FORMAT_RGBA16F,
} dwconv_texture_format;

typedef struct dwconv_texture_desc {
  dwconv_storage storage;
  dwconv_texture_format format;
  /// Width, height and depth in texels. The depth of a 2D texture is 1.
  uint32_t extent[3];
} dwconv_texture_desc;

/// An extent may be zero, which gives a texture of no bytes.
DWCONV_RUNTIME_API dwconv_status
dwconv_texture_create(dwconv_device *device, const dwconv_texture_desc *desc,
                      dwconv_texture **out);
DWCONV_RUNTIME_API void dwconv_texture_destroy(dwconv_texture *texture);

/// These move a whole texture: tightly packed texels, with x fastest.
DWCONV_RUNTIME_API dwconv_status dwconv_texture_upload(dwconv_texture *texture,
                                                       const void *bytes,
                                                       size_t size);
DWCONV_RUNTIME_API dwconv_status
dwconv_texture_download(dwconv_texture *texture, void *bytes, size_t size);

//===----------------------------------------------------------------------===//
// Programs. Strings and descriptions live as long as their program.
//===----------------------------------------------------------------------===//

/// Checks and copies an artifact. An artifact is code: trust it as you would a
/// shared library. Kernels are compiled when a call first needs them.
DWCONV_RUNTIME_API dwconv_status dwconv_program_load(dwconv_device *device,
                                                     const void *bytes,
                                                     size_t size,
                                                     dwconv_program **out);
DWCONV_RUNTIME_API void dwconv_program_destroy(dwconv_program *program);

/// Compiles now every kernel that the device can run.
DWCONV_RUNTIME_API dwconv_status dwconv_program_build(dwconv_program *program);

typedef enum dwconv_element_type {
  DWCONV_F32 = 0,
  DWCONV_F16,
  DWCONV_BF16,
  DWCONV_I32,
  DWCONV_I16,
  DWCONV_I8,
  DWCONV_INDEX,
} dwconv_element_type;

/// An extent that is known only at launch.
#define DWCONV_DYNAMIC INT64_MIN

/// An argument or result, as the artifact declares it.
typedef struct dwconv_value_info {
  const char *name;
  const char *layout;
  dwconv_element_type element_type;
  dwconv_storage storage;
  uint32_t rank;
  /// Logical extents, or DWCONV_DYNAMIC.
  int64_t shape[DWCONV_MAX_RANK];
  /// Takes an element offset and strides.
  bool is_view;
  bool is_unchanging;
} dwconv_value_info;

typedef struct dwconv_variant_info {
  const char *profile;
  const char *entry;
  /// The kernel's index in the artifact.
  uint32_t kernel;
  /// The dwconv_feature bits that it needs.
  uint32_t features;
  /// Whether the device has the kernel's language, features and limits.
  bool is_supported;
} dwconv_variant_info;

typedef struct dwconv_dispatch_info {
  const char *name;
  bool runs_once;
  size_t variant_count;
  const dwconv_variant_info *variants;
} dwconv_dispatch_info;

typedef struct dwconv_function_info {
  const char *name;
  size_t argument_count;
  const dwconv_value_info *arguments;
  size_t result_count;
  const dwconv_value_info *results;
  size_t dispatch_count;
  const dwconv_dispatch_info *dispatches;
} dwconv_function_info;

DWCONV_RUNTIME_API size_t
dwconv_program_function_count(const dwconv_program *program);

/// NULL if there is no such function.
DWCONV_RUNTIME_API const dwconv_function_info *
dwconv_program_function(const dwconv_program *program, size_t function);

/// Finds a function's index. A NULL `name` finds a program's only function.
DWCONV_RUNTIME_API dwconv_status dwconv_program_find_function(
    const dwconv_program *program, const char *name, size_t *function);

/// The driver's figures for a kernel, such as its register count, as lines of
/// "name: value". Empty unless the device reports them and was asked to.
DWCONV_RUNTIME_API dwconv_status dwconv_program_kernel_statistics(
    dwconv_program *program, uint32_t kernel, const char **text);

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// An argument or result of one call. Start from zero and set what applies.
typedef struct dwconv_value {
  /// A tensor's memory. A texture may be larger than the tensor needs.
  dwconv_buffer *buffer;
  dwconv_texture *texture;
  /// Where the tensor starts in `buffer`: a multiple of the device's
  /// buffer_offset_alignment.
  uint64_t byte_offset;
  /// Logical extents. NULL takes those that the artifact fixes or derives.
  const int64_t *shape;
  uint32_t rank;
  /// Only for a value that is_view: the elements from `byte_offset` to its
  /// first, and one stride for each physical dimension (NULL for dense). None
  /// is negative.
  int64_t element_offset;
  const int64_t *strides;
  /// An index or i32 scalar.
  int64_t integer;
  /// An f32 scalar.
  float real;
} dwconv_value;

/// What a tensor needs at given argument shapes. All zero for a scalar.
typedef struct dwconv_value_size {
  uint32_t rank;
  int64_t shape[DWCONV_MAX_RANK];
  /// A buffer's row-major extents.
  uint32_t physical_rank;
  int64_t physical_shape[DWCONV_MAX_RANK];
  /// The dense size of the buffer or texture.
  uint64_t bytes;
  /// `texture.storage` is DWCONV_STORAGE_BUFFER for a buffer.
  dwconv_texture_desc texture;
} dwconv_value_size;

/// Checks the shapes and scalars of `arguments`, whose memory may be NULL, and
/// gives the size of each argument and each result. Either output may be NULL.
DWCONV_RUNTIME_API dwconv_status dwconv_program_measure(
    const dwconv_program *program, size_t function,
    const dwconv_value *arguments, size_t argument_count,
    dwconv_value_size *argument_sizes, dwconv_value_size *result_sizes);

/// Leaves the choice of a variant to the runtime.
#define DWCONV_ANY_VARIANT UINT32_MAX

/// Start from `{sizeof(dwconv_call_desc)}`: zero is each field's default.
typedef struct dwconv_call_desc {
  size_t struct_size;
  size_t function;
  const dwconv_value *arguments;
  size_t argument_count;
  /// A result must share no element with an argument or another result.
  const dwconv_value *results;
  size_t result_count;
  /// NULL, or for each dispatch a variant's index or DWCONV_ANY_VARIANT. A
  /// forced variant that does not apply is an error.
  const uint32_t *variants;
  /// Memory for intermediate buffers: dwconv_program_scratch_size bytes from
  /// an aligned offset, which hold nothing between runs. If NULL, the call
  /// allocates its own.
  dwconv_buffer *scratch;
  uint64_t scratch_offset;
} dwconv_call_desc;

/// The scratch bytes that a call needs. Memory in `desc` may be NULL.
DWCONV_RUNTIME_API dwconv_status
dwconv_program_scratch_size(const dwconv_program *program,
                            const dwconv_call_desc *desc, uint64_t *size);

/// Checks sizes, chooses variants, compiles them if need be and binds memory.
/// It reads no tensor, so those may be filled afterwards.
DWCONV_RUNTIME_API dwconv_status dwconv_call_prepare(
    dwconv_program *program, const dwconv_call_desc *desc, dwconv_call **out);
DWCONV_RUNTIME_API void dwconv_call_destroy(dwconv_call *call);

/// The variant chosen for a dispatch, or DWCONV_ANY_VARIANT past the last one.
DWCONV_RUNTIME_API uint32_t dwconv_call_variant(const dwconv_call *call,
                                                size_t dispatch);

/// Unchanging arguments are read by a call's first run or recording alone. This
/// makes the next one read them again.
DWCONV_RUNTIME_API void dwconv_call_refresh(dwconv_call *call);

/// Runs `calls` in order, in one submission, and waits. Each dispatch sees the
/// writes of those before it; a call may appear many times. If `nanoseconds` is
/// not NULL it gets the device's time, less the dispatches that run once.
DWCONV_RUNTIME_API dwconv_status dwconv_device_run(dwconv_device *device,
                                                   dwconv_call *const *calls,
                                                   size_t count,
                                                   uint64_t *nanoseconds);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif // DWCONV_C_RUNTIME_H
