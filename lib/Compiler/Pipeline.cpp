// The passes from linalg, TOSA or dwconv ops to kernels and dispatches.

#include "dwconv/Compiler/Pipeline.h"
#include "dwconv/Conversion/Import/Passes.h"
#include "dwconv/Target/Kernel.h"
#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Scheduling/Passes.h"
#include "dwconv/Transforms/Tiling/Passes.h"
#include "dwconv/Tuning/Passes.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

void dwconv::buildLayoutPipeline(OpPassManager &modulePm,
                                 const CompileOptions &options) {
  // Import absorbs only as many operands as the target can bind.
  modulePm.addPass(createSetTarget(
      {.profile = options.profile,
       .language = options.language ? stringifyLanguage(*options.language).str()
                                    : ""}));
  modulePm.addPass(
      createImport({.textures = options.packing != Packing::None}));
  OpPassManager &functionPm = modulePm.nest<func::FuncOp>();
  if (options.packing != Packing::None) {
    functionPm.addPass(createChooseLayouts({.packing = options.packing}));
    functionPm.addPass(createFoldLayouts());
    // Folding decides which operands are buffers.
    functionPm.addPass(createFitBindings());
  }
  functionPm.addPass(createPackConstants());
}

void dwconv::buildLoweringPipeline(OpPassManager &modulePm,
                                   const CompileOptions &options) {
  modulePm.addPass(createApplyTuning({.database = options.tuningDatabase,
                                      .remarks = options.explainSchedules}));
  modulePm.addPass(
      createChooseSchedules({.remarks = options.explainSchedules}));
  modulePm.addPass(createTile());
  buildKernelPipeline(modulePm);
}

namespace {

struct LoweringOptions : PassPipelineOptions<LoweringOptions> {
  Option<std::string> tuning{*this, "tuning", cl::desc("The tuning database")};
};

struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<std::string> profile{*this, "profile",
                              cl::desc("The features and limits, by name")};
  Option<Language> language{*this, "language",
                            cl::desc("The kernels' language"),
                            getLanguageChoices()};
  Option<Packing> packing{*this, "packing",
                          cl::desc("The layouts inside a function"),
                          cl::init(Packing::Auto), getPackingChoices()};
  Option<std::string> tuning{*this, "tuning", cl::desc("The tuning database")};
};

} // namespace

cl::ValuesClass dwconv::getLanguageChoices() {
  return cl::values(clEnumValN(Language::SPIRV, "spirv", "SPIR-V for Vulkan"),
                    clEnumValN(Language::MSL, "msl", "Metal Shading Language"),
                    clEnumValN(Language::WGSL, "wgsl", "WGSL for WebGPU"),
                    clEnumValN(Language::OpenCL, "opencl", "OpenCL C"),
                    clEnumValN(Language::GLSL, "glsl", "GLSL"));
}

void dwconv::registerPipelines() {
  PassPipelineRegistration<PipelineOptions>(
      "dwconv-pipeline",
      "Replaces each convolution by kernels and a dispatch of them",
      [](OpPassManager &modulePm, const PipelineOptions &given) {
        CompileOptions options{.profile = given.profile,
                               .packing = given.packing,
                               .tuningDatabase = given.tuning};
        if (given.language.hasValue())
          options.language = given.language;
        buildLayoutPipeline(modulePm, options);
        buildLoweringPipeline(modulePm, options);
      });
  PassPipelineRegistration<LoweringOptions>(
      "dwconv-lowering-pipeline",
      "Does the same for dwconv's own ops alone, in the layouts that they have",
      [](OpPassManager &modulePm, const LoweringOptions &given) {
        modulePm.addNestedPass<func::FuncOp>(createPackConstants());
        buildLoweringPipeline(modulePm, {.tuningDatabase = given.tuning});
      });
}
