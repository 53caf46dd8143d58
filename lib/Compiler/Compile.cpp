// Runs the pipelines on a module that needs no host, and writes its artifact.

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Compiler/Pipeline.h"
#include "dwconv/Compiler/Writer.h"
#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Scheduling/Profiles.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::dwconv;

static constexpr StringLiteral kAllProfiles = "all";

static LogicalResult runPasses(ModuleOp module, const CompileOptions &options,
                               function_ref<void(OpPassManager &)> build) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(options.verifyEach);
  if (options.configurePasses && failed(options.configurePasses(passes)))
    return failure();
  build(passes);
  return passes.run(module);
}

static void setTarget(ModuleOp module, const TargetSpec &target) {
  module->setAttr(DWConvDialect::TargetAttrHelper::getNameStr(),
                  target.toAttr(module.getContext()));
}

static bool isBuffer(Type type) {
  auto packed = dyn_cast<PackedType>(type);
  return packed ? !packed.getLayout().isTexture() : isa<RankedTensorType>(type);
}

static void markViews(func::FuncOp function) {
  UnitAttr unit = UnitAttr::get(function.getContext());
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isBuffer(type))
      function.setArgAttr(index, DWConvDialect::kViewAttrName, unit);
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (isBuffer(type))
      function.setResultAttr(index, DWConvDialect::kViewAttrName, unit);
}

LogicalResult dwconv::prepare(ModuleOp module, const CompileOptions &options) {
  module.getContext()->loadDialect<DWConvDialect>();
  if (options.target)
    setTarget(module, *options.target);
  if (options.views)
    llvm::for_each(module.getOps<func::FuncOp>(), markViews);

  Remarks remarks;
  ScopedDiagnosticHandler listener(
      module.getContext(), [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Remark)
          remarks[diagnostic.getLocation()].push_back(diagnostic.str());
        return failure();
      });
  // All variants of a dispatch share their layouts, which every device must
  // therefore have room for.
  CompileOptions layoutOptions = options;
  if (options.profile == kAllProfiles)
    layoutOptions.profile = TargetSpec().name;
  if (failed(runPasses(module, options, [&](OpPassManager &passes) {
        buildLayoutPipeline(passes, layoutOptions);
        passes.addNestedPass<func::FuncOp>(createCanonicalizerPass());
        passes.addNestedPass<func::FuncOp>(createIsolateBoundaries());
      })))
    return failure();
  // Folding a cast can reveal extents that contradict each other.
  return success(succeeded(verify(module)) &&
                 succeeded(verifyStandalone(module, remarks)));
}

static LogicalResult lower(ModuleOp module, const CompileOptions &options) {
  return runPasses(module, options, [&](OpPassManager &passes) {
    buildLoweringPipeline(passes, options);
  });
}

/// Returns a copy of `module` for each profile but its own.
static SmallVector<OwningOpRef<ModuleOp>> copyForProfiles(ModuleOp module) {
  SmallVector<OwningOpRef<ModuleOp>> copies;
  TargetAttr general = getTarget(module);
  for (TargetSpec &profile : getProfiles()) {
    if (profile.name == general.getName())
      continue;
    profile.language = general.getLanguage();
    // Large tensors must split into the same chains of dispatches.
    profile.maxBindingBytes = general.getMaxBindingBytes();
    // A host may force any variant, on a device that caps loops too.
    profile.maxLoopIterations = general.getMaxLoopIterations();
    setTarget(*copies.emplace_back(module.clone()), profile);
  }
  return copies;
}

FailureOr<std::vector<uint8_t>> dwconv::compile(ModuleOp module,
                                                const CompileOptions &options) {
  if (failed(prepare(module, options)))
    return failure();
  SmallVector<OwningOpRef<ModuleOp>> copies;
  if (options.profile == kAllProfiles)
    copies = copyForProfiles(module);
  SmallVector<ModuleOp> modules =
      llvm::map_to_vector(copies, [](auto &copy) { return copy.get(); });
  modules.push_back(module);
  for (ModuleOp each : llvm::reverse(modules))
    if (failed(lower(each, options)))
      return failure();
  FailureOr<artifact::ArtifactT> written = writeArtifact(modules);
  if (failed(written))
    return failure();
  return artifact::serialize(*written);
}
