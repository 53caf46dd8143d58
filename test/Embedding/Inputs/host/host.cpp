// A host compiler that runs dwconv's passes on its own module.

#include "dwconv/Compiler/Pipeline.h"
#include "dwconv/Compiler/Registration.h"
#include "mlir/Parser/Parser.h"

int main(int, char **argv) {
  mlir::DialectRegistry registry;
  mlir::dwconv::registerDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);

  mlir::dwconv::CompileOptions options{.profile = "mali"};
  mlir::PassManager passes(&context);
  mlir::dwconv::buildLayoutPipeline(passes, options);
  mlir::dwconv::buildLoweringPipeline(passes, options);
  if (!module || failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}
