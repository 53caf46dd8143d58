// Passes that name the target and choose a schedule for each op.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD
#define DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD

include "mlir/Pass/PassBase.td"

def SetTarget : Pass<"dwconv-set-target", "::mlir::ModuleOp"> {
  let summary = "Names the target that later passes compile for";
  let description = [{
    Writes the module's `dwconv.target` attribute. An option that is not given
    keeps what the module has, or else the portable profile and SPIR-V. Fails
    on an unknown profile or language.
  }];
  let dependentDialects = ["DWConvDialect"];
  let options = [
    Option<"profile", "profile", "std::string", "", "The features and limits, by name">,
    Option<"language", "language", "std::string", "", "spirv, msl, wgsl, opencl or glsl">
  ];
}

def ChooseSchedules : Pass<"dwconv-choose-schedules", "::mlir::ModuleOp"> {
  let summary = "Gives each convolution, pack and unpack a schedule";
  let description = [{
    An op that has a schedule keeps it, and the pass fails if the target cannot
    run it. Any other op gets the cost model's choice. The pass also fails on an
    op that no schedule can run, naming the limit and the value.
  }];
  let dependentDialects = ["DWConvDialect"];
  let options = [
    Option<"remarks", "remarks", "bool", "false", "Say why each schedule was chosen">
  ];
}

#endif // DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD
