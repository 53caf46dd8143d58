// The pass that names a module's target.

#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Transforms/Scheduling/Passes.h"
#include "dwconv/Transforms/Scheduling/Profiles.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_SETTARGET
#include "dwconv/Transforms/Scheduling/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct SetTargetPass : dwconv::impl::SetTargetBase<SetTargetPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    TargetSpec current = TargetSpec::fromAttr(getTarget(module));
    std::optional<TargetSpec> target =
        profile.empty() ? current : getProfile(profile);
    if (!target) {
      auto names = llvm::map_to_vector(
          getProfiles(), [](const TargetSpec &known) { return known.name; });
      emitError(module.getLoc())
          << "expected one of the profiles " << llvm::join(names, ", ")
          << ", got '" << profile << "'";
      return signalPassFailure();
    }
    std::optional<Language> chosen =
        language.empty() ? current.language : symbolizeLanguage(language);
    if (!chosen) {
      emitError(module.getLoc()) << "expected one of the languages spirv, msl, "
                                    "wgsl, opencl, glsl, got '"
                                 << language << "'";
      return signalPassFailure();
    }
    target->language = *chosen;
    module->setAttr(DWConvDialect::TargetAttrHelper::getNameStr(),
                    target->toAttr(&getContext()));
  }
};

} // namespace
