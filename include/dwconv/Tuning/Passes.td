// The pass that applies a tuning database.

#ifndef DWCONV_TUNING_PASSES_TD
#define DWCONV_TUNING_PASSES_TD

include "mlir/Pass/PassBase.td"

def ApplyTuning : Pass<"dwconv-apply-tuning", "::mlir::ModuleOp"> {
  let summary = "Attach the schedules that a tuning database holds";
  let description = [{
    Needs the module's target set and its layouts chosen. Each conv, pack or
    unpack that has no schedule gets the database's for its target and problem,
    if there is one. An entry that the target cannot run is passed over with a
    warning. Fails if the file cannot be read; with no file it does nothing.
  }];
  let options = [
    Option<"database", "database", "std::string", "", "The database's path">,
    Option<"remarks", "remarks", "bool", "false", "Say which ops it holds">
  ];
  let dependentDialects = ["::mlir::dwconv::DWConvDialect"];
}

#endif // DWCONV_TUNING_PASSES_TD
