// Runs dwconv's passes on MLIR, as mlir-opt does.

#include "dwconv/Compiler/Registration.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::dwconv::registerDialects(registry);
  mlir::dwconv::registerPasses();
  mlir::registerTransformsPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "dwconv optimizer\n", registry));
}
