// The part of every launch header that no artifact changes, as a string.
R"c(#ifndef DWK_PRELUDE_1
#define DWK_PRELUDE_1

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { DWK_MAX_RANK = 8, DWK_MAX_BINDINGS = 32, DWK_MAX_PARAMETERS = 128 };

typedef enum dwk_storage { DWK_BUFFER, DWK_TEXTURE2D, DWK_TEXTURE3D, DWK_SCALAR } dwk_storage;
typedef enum dwk_format { DWK_RGBA32F, DWK_RGBA16F } dwk_format;
typedef enum dwk_access { DWK_READ, DWK_WRITE, DWK_READWRITE } dwk_access;
typedef enum dwk_place { DWK_ARGUMENT, DWK_RESULT, DWK_CONSTANT, DWK_SLOT } dwk_place;
typedef enum dwk_passing { DWK_PUSHCONSTANTS, DWK_UNIFORMBLOCK, DWK_ARGUMENTS } dwk_passing;
typedef enum dwk_feature {
  DWK_STORAGE16 = 1, DWK_STORAGE8 = 2, DWK_FLOAT16 = 4, DWK_PRESERVE_NAN = 8, DWK_MATRIX = 16
} dwk_feature;

/* What a device offers, for choosing among kernels. */
typedef struct dwk_device {
  uint32_t features, max_invocations, max_workgroup_bytes, subgroup_size;
  /* The profile to prefer, if there are several. NULL takes the most general. */
  const char *profile;
} dwk_device;

typedef struct dwk_memory {
  dwk_storage storage;
  /* The dense size. Round a buffer up to a multiple of 4. */
  int64_t bytes;
  dwk_format format;
  int64_t extent[3];
  /* The file that holds a constant. */
  const char *file;
} dwk_memory;

typedef struct dwk_tensor {
  dwk_memory memory;
  int element_bytes, rank;
  /* A packed tensor's is in the order n, c, i, d, h, w. */
  int64_t shape[DWK_MAX_RANK];
  /* The dimensions of `shape` as they are stored, slowest first. */
  int order[DWK_MAX_RANK];
  /* The dimension that is stored in blocks, and their size: 1 if none is. */
  int blocked_dim, block;
} dwk_tensor;

typedef struct dwk_kernel {
  const char *file, *entry;
  uint32_t workgroup_size[3], workgroup_bytes, features, subgroup_size;
  dwk_passing parameter_passing;
  /* Where a uniform block is bound, and the size of any block. */
  uint32_t parameter_number, parameter_bytes;
} dwk_kernel;

typedef struct dwk_binding {
  uint32_t number;
  dwk_storage storage;
  dwk_access access;
  dwk_place place;
  uint32_t index;
  /* The range of a buffer. Round `bytes` up to a multiple of 4. */
  int64_t offset, bytes;
} dwk_binding;

typedef struct dwk_dispatch {
  dwk_kernel kernel;
  /* Reads only constants and unchanging arguments, so one run of it is enough. */
  int once;
  /* Workgroups. Skip a dispatch that has none. */
  uint32_t grid[3];
  uint32_t binding_count;
  dwk_binding bindings[DWK_MAX_BINDINGS];
  /* The block's bytes. Under DWK_ARGUMENTS each word is an argument instead,
     whose index is in `parameter_numbers`. */
  uint32_t parameter_count;
  uint32_t parameters[DWK_MAX_PARAMETERS];
  uint16_t parameter_numbers[DWK_MAX_PARAMETERS];
} dwk_dispatch;

/* Copies a tensor into the `memory.bytes` at `stored`, zeroing spare lanes. A
   texture's texels come out tightly packed, x fastest. `strides` gives the
   elements between neighbors in `values` along each dimension of `shape`; NULL
   means row-major. */
static inline void dwk_pack(const dwk_tensor *tensor, const void *values,
                            const int64_t *strides, void *stored) {
  const size_t width = (size_t)tensor->element_bytes;
  int64_t dense[DWK_MAX_RANK], stride = 1;
  for (int dim = tensor->rank - 1; dim >= 0; stride *= tensor->shape[dim--])
    dense[dim] = stride;
  for (int64_t to = 0; to < tensor->memory.bytes / tensor->element_bytes; ++to) {
    int64_t rest = to / tensor->block, from = 0;
    int is_spare = 0;
    for (int level = tensor->rank - 1; level >= 0; --level) {
      const int dim = tensor->order[level];
      const int64_t block = dim == tensor->blocked_dim ? tensor->block : 1;
      const int64_t count = (tensor->shape[dim] + block - 1) / block;
      const int64_t position = rest % count * block + to % block;
      rest /= count;
      is_spare |= position >= tensor->shape[dim];
      from += position * (strides ? strides : dense)[dim];
    }
    if (is_spare)
      memset((char *)stored + (size_t)to * width, 0, width);
    else
      memcpy((char *)stored + (size_t)to * width, (const char *)values + (size_t)from * width, width);
  }
}

/* The rest serves the functions below. An overflow or a division by zero gives
   DWK_NONE, which every later operation passes on. */
#define DWK_NONE INT64_MIN
#define DWK_OPERATION(name, is_defined, value)                     \
  static inline int64_t dwk_##name(int64_t a, int64_t b) {         \
    return a != DWK_NONE && b != DWK_NONE && (is_defined) ? (value) : DWK_NONE; \
  }
static inline int64_t dwk_abs(int64_t a) { return a < 0 ? -a : a; }
DWK_OPERATION(add, b < 0 ? a > INT64_MIN - b : a <= INT64_MAX - b, a + b)
DWK_OPERATION(sub, 1, dwk_add(a, -b))
DWK_OPERATION(mul, b == 0 || dwk_abs(a) <= INT64_MAX / dwk_abs(b), a * b)
DWK_OPERATION(floordiv, b != 0, a / b - (a % b != 0 && (a < 0) != (b < 0)))
DWK_OPERATION(ceildiv, b != 0, -dwk_floordiv(-a, b))
DWK_OPERATION(mod, b != 0, a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0))
DWK_OPERATION(min, 1, a < b ? a : b)
DWK_OPERATION(max, 1, a > b ? a : b)
DWK_OPERATION(eq, 1, a == b)
DWK_OPERATION(ge, 1, a >= b)
static inline int64_t dwk_and(int64_t a, int64_t b) {
  return a == 0 || b == 0 ? 0 : dwk_min(a, b);
}

/* Each of these clears `*ok` if `value` is out of range. */
static inline int64_t dwk_size(int64_t value, int *ok) {
  *ok &= value >= 0;
  return value;
}
static inline uint32_t dwk_count(int64_t value, int *ok) {
  *ok &= value >= 0 && value <= INT32_MAX;
  return (uint32_t)value;
}
static inline uint32_t dwk_int(int64_t value, int *ok) {
  *ok &= value >= INT32_MIN && value <= INT32_MAX;
  return (uint32_t)value;
}

static inline uint32_t dwk_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline int dwk_prefers(const dwk_device *device, const char *profile) {
  return device && device->profile && strcmp(device->profile, profile) == 0;
}

static inline int dwk_runs(const dwk_device *device, const dwk_kernel *kernel) {
  const uint32_t *size = kernel->workgroup_size;
  return !device || (!(kernel->features & ~device->features) &&
                     size[0] * size[1] * size[2] <= device->max_invocations &&
                     kernel->workgroup_bytes <= device->max_workgroup_bytes &&
                     (!kernel->subgroup_size || kernel->subgroup_size == device->subgroup_size));
}

#endif /* DWK_PRELUDE_1 */
)c"
