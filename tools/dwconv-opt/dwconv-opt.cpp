// Runs dwconv's passes on MLIR, as mlir-opt does.

#include "dwconv/Compiler/Registration.h"
#include "dwconv/TransformOps/TransformOps.h"
#include "mlir/Dialect/Linalg/TransformOps/DialectExtension.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::dwconv::registerDialects(registry);
  registry.insert<mlir::transform::TransformDialect>();
  mlir::linalg::registerTransformDialectExtension(registry);
  mlir::dwconv::registerTransformOps(registry);
  mlir::dwconv::registerPasses();
  mlir::transform::registerInterpreterPass();
  mlir::registerTransformsPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "dwconv optimizer\n", registry));
}
