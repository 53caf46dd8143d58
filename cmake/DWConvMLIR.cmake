# Finds MLIR, and declares libraries and programs that are built on it.
#
# Libraries are compiled once and link no MLIR themselves. Each final binary
# chooses its own: the tools take the archives, the plugin its host's libMLIR.

if(NOT TARGET MLIRIR)
  find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
  if(NOT LLVM_VERSION_MAJOR EQUAL 22)
    message(FATAL_ERROR
      "expected MLIR 22, got ${LLVM_PACKAGE_VERSION}; name another with MLIR_DIR")
  endif()
endif()

set(DWCONV_TABLEGEN_INCLUDES "${PROJECT_SOURCE_DIR}/include" ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
list(TRANSFORM DWCONV_TABLEGEN_INCLUDES PREPEND -I)

# dwconv_tablegen(<file.td> <output> <generator> [<output> <generator>]...)
add_custom_target(DWConvGenerated)
function(dwconv_tablegen source)
  cmake_path(ABSOLUTE_PATH source)
  while(ARGN)
    list(POP_FRONT ARGN output generator)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${output}")
    cmake_path(GET output PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    separate_arguments(generator)
    add_custom_command(OUTPUT "${output}"
      COMMAND mlir-tblgen ${generator} ${DWCONV_TABLEGEN_INCLUDES} "${source}"
              --write-if-changed -o "${output}" -d "${output}.d"
      DEPENDS "${source}"
      DEPFILE "${output}.d")
    list(APPEND outputs "${output}")
  endwhile()
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
  string(MAKE_C_IDENTIFIER "${name}" name)
  add_custom_target(${name} DEPENDS ${outputs})
  add_dependencies(DWConvGenerated ${name})
endfunction()

function(dwconv_use_mlir_headers target)
  dwconv_set_defaults(${target})
  target_include_directories(${target} SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE
    -fno-exceptions
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    # Executables default to -fPIE, which would not match the precompiled header.
    -fPIC
    # A timestamp in the precompiled header would defeat ccache.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  add_dependencies(${target} DWConvGenerated)
endfunction()

# Upstream's headers are nearly all of a file's compile time.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Precompiled.cpp" CONTENT "")
add_library(DWConvPrecompiled OBJECT "${PROJECT_BINARY_DIR}/Precompiled.cpp")
dwconv_use_mlir_headers(DWConvPrecompiled)
target_precompile_headers(DWConvPrecompiled PRIVATE
  <llvm/ADT/TypeSwitch.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>)

# dwconv_add_library(<name> [SHARED | MODULE] <source>... [LINK <dwconv library>...])
function(dwconv_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "LINK")
  if(NOT ARGV1 MATCHES "^(SHARED|MODULE)$")
    set(kind STATIC)
  endif()
  add_library(${name} ${kind} ${ARG_UNPARSED_ARGUMENTS})
  dwconv_use_mlir_headers(${name})
  target_precompile_headers(${name} REUSE_FROM DWConvPrecompiled)
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# Links MLIR's and LLVM's archives into a binary, which then needs libc alone.
# Debian's MLIR targets all depend on the shared libLLVM, so the archives are
# named by file. The linker takes only what the binary uses.
function(dwconv_link_mlir_archives target)
  get_property(libraries GLOBAL PROPERTY MLIR_ALL_LIBS)
  foreach(library IN LISTS libraries)
    get_target_property(kind ${library} TYPE)
    if(kind STREQUAL "STATIC_LIBRARY")
      list(APPEND archives "$<TARGET_FILE:${library}>")
    endif()
  endforeach()
  list(JOIN archives "," archives)
  target_link_libraries(${target} PRIVATE "$<LINK_GROUP:RESCAN,${archives}>"
    LLVMSupport LLVMCore LLVMBitReader LLVMBitWriter LLVMAsmParser LLVMFrontendOpenMP)
  target_link_options(${target} PRIVATE
    LINKER:--gc-sections LINKER:--as-needed -static-libstdc++ -static-libgcc)
endfunction()

# dwconv_add_program(<name> <source>... [LINK <library>...])
function(dwconv_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "LINK")
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  dwconv_use_mlir_headers(${name})
  target_precompile_headers(${name} REUSE_FROM DWConvPrecompiled)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  dwconv_link_mlir_archives(${name})
endfunction()
