// Runs dwconv's passes on MLIR, as mlir-opt does.

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Compiler/Registration.h"
#include "dwconv/TransformOps/TransformOps.h"
#include "mlir/Dialect/Linalg/TransformOps/DialectExtension.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/InitLLVM.h"

/// Unlike upstream's driver, this reads its input as dwconv's other tools do.
static mlir::LogicalResult run(llvm::StringRef inputPath,
                               llvm::StringRef outputPath,
                               mlir::DialectRegistry &registry) {
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::MlirOptMain(llvm::outs(), nullptr, registry, config);

  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler printer(sources, &context);
  std::unique_ptr<llvm::MemoryBuffer> input =
      mlir::dwconv::readSource(inputPath, context);
  if (!input)
    return mlir::failure();
  // A file is replaced only by a whole result, so it may be the input too.
  llvm::Error error =
      llvm::writeToOutput(outputPath, [&](llvm::raw_ostream &os) {
        return succeeded(
                   mlir::MlirOptMain(os, std::move(input), registry, config))
                   ? llvm::Error::success()
                   : llvm::Error(llvm::createStringError(""));
      });
  if (!error)
    return mlir::success();
  if (std::string message = toString(std::move(error)); !message.empty())
    mlir::emitError(mlir::UnknownLoc::get(&context))
        << "cannot write " << message;
  return mlir::failure();
}

int main(int argc, char **argv) {
  llvm::InitLLVM process(argc, argv);
  mlir::DialectRegistry registry;
  mlir::dwconv::registerDialects(registry);
  registry.insert<mlir::transform::TransformDialect>();
  mlir::linalg::registerTransformDialectExtension(registry);
  mlir::dwconv::registerTransformOps(registry);
  mlir::dwconv::registerPasses();
  mlir::transform::registerInterpreterPass();
  mlir::registerTransformsPasses();
  auto [inputPath, outputPath] = mlir::registerAndParseCLIOptions(
      argc, argv, "dwconv optimizer\n", registry);
  return mlir::asMainReturnCode(run(inputPath, outputPath, registry));
}
