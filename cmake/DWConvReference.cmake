# Generates the reference pages from the .td files. The target
# dwconv-update-reference copies them to docs/reference, and a test compares the two.

set(folder "${PROJECT_BINARY_DIR}/reference")
set(headers "${PROJECT_SOURCE_DIR}/include/dwconv")

# Writes <page>.md from all of the given .td files, under a title.
function(dwconv_add_reference_page page title generator)
  list(TRANSFORM ARGN REPLACE ".+" "include \"dwconv/\\0\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" lines)
  set(stem "${folder}/parts/${page}")
  file(CONFIGURE OUTPUT "${stem}.td" CONTENT "${lines}")
  file(CONFIGURE OUTPUT "${stem}.title" CONTENT "${title}")
  separate_arguments(generator)
  add_custom_command(OUTPUT "${folder}/pages/${page}.md"
    COMMAND mlir-tblgen ${generator} ${DWCONV_TABLEGEN_INCLUDES} "${stem}.td"
            -o "${stem}.md"
    COMMAND ${CMAKE_COMMAND} -E cat "${stem}.title" "${stem}.md" > "${folder}/pages/${page}.md"
    DEPENDS "${stem}.td" "${stem}.title" ${sources})
  set(pages ${pages} "${folder}/pages/${page}.md" PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY "${folder}/pages")
file(GLOB_RECURSE sources "${headers}/*.td")
dwconv_add_reference_page(dialect "" "-gen-dialect-doc -dialect=dwconv"
  Dialect/Ops.td Dialect/DispatchOps.td Dialect/KernelOps.td Dialect/LegalOps.td)
dwconv_add_reference_page(passes "# Passes\n\n" -gen-pass-doc
  Conversion/Import/Passes.td Transforms/Packing/Passes.td Tuning/Passes.td
  Transforms/Scheduling/Passes.td Transforms/Tiling/Passes.td Transforms/Legalize/Passes.td
  Conversion/ToSPIRV/Passes.td Conversion/ToHost/Passes.td Conversion/ToLinalg/Passes.td)
dwconv_add_reference_page(transform-ops "# Transform ops\n\n" "-gen-op-doc -dialect=transform"
  TransformOps/TransformOps.td)

add_custom_target(dwconv-reference ALL DEPENDS ${pages})
add_custom_target(dwconv-update-reference
  COMMAND ${CMAKE_COMMAND} -E copy ${pages} "${PROJECT_SOURCE_DIR}/docs/reference")
add_dependencies(dwconv-update-reference dwconv-reference)
