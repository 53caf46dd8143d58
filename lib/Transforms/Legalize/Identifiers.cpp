// Turns any text into a name that every kernel language accepts.

#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

static constexpr size_t kMaxLength = 64;

/// The keywords and reserved words of MSL, WGSL, OpenCL C and GLSL, followed by
/// the names that the printer itself uses. Numeric types are in `kTypeNames`.
static constexpr StringLiteral kReservedWords =
    "abstract active alias alignas alignof and and_eq as asm asm_fragment "
    "async "
    "atomic atomic_uint attribute auto await become binding_array bitand bitor "
    "break buffer case cast catch centroid char16_t char32_t char8_t class "
    "co_await co_return co_yield coherent column_major common compile "
    "compile_fragment compl complex concept const const_assert const_cast "
    "constant consteval constexpr constinit continue continuing crate debugger "
    "decltype default delete demote demote_to_helper device devicecoherent "
    "diagnostic discard do dynamic_cast else enable enum event_t explicit "
    "export "
    "extends extern external fallthrough false filter final finally fixed flat "
    "fn "
    "for fragment friend from fxgroup generic get global goto groupshared "
    "highp "
    "if imaginary impl implements import in inline inout input instanceof "
    "interface intptr_t invariant kernel layout let linux local loop lowp "
    "macro "
    "macro_rules main match mediump meta metal mod module move mut mutable "
    "namespace new nil noexcept noinline nointerpolation non_coherent "
    "noncoherent "
    "nonprivate noperspective not not_eq null nullptr object_data of operator "
    "or "
    "or_eq out output override package packoffset partition pass patch pipe "
    "pixelfragment precise precision premerge priv private protected ptr "
    "ptrdiff_t pub public quad queuefamilycoherent ray_data read_only "
    "read_write "
    "readonly ref regardless register reinterpret_cast require requires "
    "resource "
    "restrict return sample sampler sampler_t self set shadercallcoherent "
    "shared "
    "signed size_t sizeof smooth snorm static static_assert static_cast std "
    "struct subgroupcoherent subroutine super superp switch target template "
    "this "
    "thread thread_local threadgroup threadgroup_imageblock throw trait true "
    "try "
    "type typedef typeid typename typeof uintptr_t uniform union unix unless "
    "unorm unsafe unsigned unsized use using var varying vec_step vertex "
    "virtual "
    "void volatile wchar_t wgsl where while with workgroupcoherent write_only "
    "writeonly xor xor_eq yield "
    "abs access array as_type barrier bitcast coopmat equal exp2 fabs floor "
    "fma "
    "get_group_id get_local_id inversesqrt log2 max mem_flags min mix mul_hi "
    "mulhi pack2x16float popcount read read_imagef rgba16float rgba32float "
    "rint "
    "round rsqrt select sqrt storage threadgroup_barrier unpack2x16float "
    "vload_half2 vload_half4 vstore_half2_rte workgroup write write_imagef "
    "from_bits group_id local_id multiply_high pack_halves parameter_block "
    "params "
    "unpack_halves";

static constexpr StringLiteral kTypeNames =
    "^((as_|convert_|packed_)?"
    "(u?(char|short|int|long)|bool|half|bfloat|float|double)"
    "([0-9]+(x[0-9]|_t)?)?|[iuf](8|16|32|64)|"
    "([bdfhiu]|[iuf][0-9]+)?(vec|mat)([0-9](x[0-9])?[fhiu]?)?|"
    "(image|texture)[0-9]d.*|texture_.*|gl_.*|cl_.*)$";

std::string dwconv::toIdentifier(StringRef text) {
  std::string name;
  for (char c : text) {
    if (llvm::isAlnum(c))
      name += llvm::toLower(c);
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (name.empty() || llvm::isDigit(name.front()))
    name.insert(0, "v");
  return StringRef(name).take_front(kMaxLength).rtrim('_').str();
}

bool dwconv::isReservedWord(StringRef name) {
  static const llvm::StringSet<> words(llvm::from_range,
                                       llvm::split(kReservedWords, ' '));
  static const llvm::Regex types(kTypeNames);
  return words.contains(name) || types.match(name);
}
