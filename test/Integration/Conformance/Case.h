// One function to compile, run and compare with the reference.

#ifndef TEST_INTEGRATION_CONFORMANCE_CASE_H
#define TEST_INTEGRATION_CONFORMANCE_CASE_H

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Layers/Layer.h"
#include "dwconv/Reference/HostTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dwconv::conformance {

using Arguments = SmallVector<HostTensor, 0>;

struct Case {
  /// Holds one function.
  OwningOpRef<ModuleOp> module;
  /// The one artifact runs on each of these.
  SmallVector<Arguments, 1> calls;
  CompileOptions options;
  /// If not zero, seeds a legal schedule for each op in place of the model's.
  uint64_t scheduleSeed = 0;
  /// As in `BindingOptions`.
  uint64_t viewSeed = 0;
};

/// A case that has not been built yet.
struct Recipe {
  std::string name;
  /// The flags that select this case alone.
  std::string flags;
  std::function<llvm::Expected<Case>(MLIRContext &, const TargetSpec &)> build;
};

/// Returns the layers of a CSV file in every named layout, in f32 and f16. With
/// a `scheduleSeed`, their schedules are drawn at random.
llvm::Expected<std::vector<Recipe>> getLayerRecipes(StringRef path,
                                                    uint64_t scheduleSeed);

/// Returns the case that `seed` draws. `epilogues` is the text of a module of
/// scalar functions, which epilogues are composed from.
Recipe getRandomRecipe(uint64_t seed, StringRef epilogues);

} // namespace mlir::dwconv::conformance

#endif // TEST_INTEGRATION_CONFORMANCE_CASE_H
