// A function to time, with the labels that its figures go under.

#ifndef DWCONV_TUNING_WORKLOAD_H
#define DWCONV_TUNING_WORKLOAD_H

#include "dwconv/Layers/Builder.h"

#include <functional>

namespace mlir::dwconv {

struct Workload {
  std::string name;
  std::string family;
  /// These describe the input of the function's first op.
  int64_t batch = 1;
  std::string type;
  std::string layout;
  /// Zero if unknown.
  double multiplyAdds = 0;

  /// Builds the function. Threads call it, each with a context of its own.
  std::function<llvm::Expected<LayerFunction>(MLIRContext &)> build;
  /// Schedules to time one by one, on the function's convolutions or, if it has
  /// none, on its packs and unpacks. With none, the compiler or tuner chooses.
  std::vector<std::string> schedules;
};

/// The layer's schedule, if it has one, becomes the workload's. Its filter and
/// bias are marked unchanging, as a network's are.
Workload getLayerWorkload(Layer layer);

/// Returns a workload for each public function of a module that `prepare` has
/// passed. Fails if one takes an index or a tensor of run-time size.
llvm::Expected<std::vector<Workload>> getModuleWorkloads(ModuleOp module);

} // namespace mlir::dwconv

#endif // DWCONV_TUNING_WORKLOAD_H
