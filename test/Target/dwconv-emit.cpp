// Prints the code of hand-written kernel IR, for tests that need no dispatch.

#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Target/Kernel.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"

using namespace mlir;
using namespace mlir::dwconv;

static llvm::cl::opt<std::string>
    target("target", llvm::cl::desc("The fields of a #dwconv.target to use"));
static llvm::cl::opt<bool>
    skipPasses("skip-passes", llvm::cl::desc("Emit the IR as it stands"));

static LogicalResult emitKernels(ModuleOp module, raw_ostream &output) {
  MLIRContext *context = module.getContext();
  if (!target.empty()) {
    Attribute attr = parseAttribute("#dwconv.target<" + target + ">", context);
    if (!attr)
      return failure();
    module->setAttr(DWConvDialect::TargetAttrHelper::getNameStr(), attr);
  }
  PassManager pm(context);
  buildKernelPipeline(pm);
  if (!skipPasses && failed(pm.run(module)))
    return failure();
  WalkResult result = module.walk([&](gpu::GPUFuncOp kernel) {
    FailureOr<EmittedKernel> emitted = emitKernel(kernel);
    if (failed(emitted))
      return WalkResult::interrupt();
    output << emitted->code;
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

int main(int argc, char **argv) {
  TranslateFromMLIRRegistration registration(
      "kernels", "Emit every kernel", emitKernels,
      [](DialectRegistry &registry) {
        registry.insert<DWConvDialect, gpu::GPUDialect, math::MathDialect,
                        scf::SCFDialect, vector::VectorDialect>();
      });
  return failed(mlirTranslateMain(argc, argv, "Kernel emitter")) ? 1 : 0;
}
