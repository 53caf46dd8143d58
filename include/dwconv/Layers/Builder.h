// Builds the function that computes a layer.

#ifndef DWCONV_LAYERS_BUILDER_H
#define DWCONV_LAYERS_BUILDER_H

#include "dwconv/Dialect/Ops.h"
#include "dwconv/Layers/Layer.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::dwconv {

/// What a call passes for one argument, at the layer's own sizes.
struct LayerArgument {
  struct Range {
    int64_t low;
    int64_t high;
  };

  std::string name;
  /// The argument's shape with nothing left to run time. A scalar has none.
  SmallVector<int64_t> shape;
  Type elementType;
  /// The integers that make sense here, where not all do; both ends count.
  std::optional<Range> range;
};

struct LayerFunction {
  OwningOpRef<ModuleOp> module;
  /// Named after the layer. It takes input, filter, bias, state, multiplier and
  /// shift, as far as the layer has them; then for each spatial axis the
  /// run-time stride, dilation, low and high of the op's window.
  func::FuncOp function;
  ConvOp conv;
  SmallVector<LayerArgument> arguments;
};

/// Returns a verified module that holds the layer's function.
llvm::Expected<LayerFunction> buildLayer(MLIRContext &context,
                                         const Layer &layer);

/// Reads a schedule, with or without its leading `#dwconv.schedule<`.
llvm::Expected<ScheduleAttr> parseSchedule(MLIRContext &context,
                                           StringRef text);

/// Spells a schedule's fields alone, as in `strategy = direct, threads = 64`.
std::string spellSchedule(ScheduleAttr schedule);

} // namespace mlir::dwconv

#endif // DWCONV_LAYERS_BUILDER_H
