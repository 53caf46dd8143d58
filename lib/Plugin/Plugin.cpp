// Adds dwconv's dialect, transform ops and passes to a stock mlir-opt.

#include "dwconv/Compiler/Registration.h"
#include "dwconv/TransformOps/TransformOps.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "dwconv", DWCONV_VERSION,
          [](DialectRegistry *registry) {
            dwconv::registerDialects(*registry);
            dwconv::registerTransformOps(*registry);
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "dwconv", DWCONV_VERSION,
          dwconv::registerPasses};
}
