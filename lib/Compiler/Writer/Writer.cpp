// Writes the functions of a module, and merges those of several targets.

#include "dwconv/Compiler/Writer.h"
#include "Function.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;

/// Whether two dispatches read and write the same memory.
static bool bindSameMemory(const std::unique_ptr<artifact::DispatchT> &lhs,
                           const std::unique_ptr<artifact::DispatchT> &rhs) {
  auto key = [](const artifact::Resource &resource) {
    return std::tuple(resource.kind(), resource.index(), resource.offset(),
                      resource.size());
  };
  return std::ranges::equal(lhs->variants.front()->resources,
                            rhs->variants.front()->resources, {}, key, key);
}

/// Puts the variants of `preferred` ahead of those of `general`, if the two
/// targets divide the function into the same dispatches.
static LogicalResult mergeVariants(artifact::FunctionT &preferred,
                                   artifact::FunctionT &general,
                                   artifact::ExprBuilder &expressions) {
  if (!llvm::equal(preferred.dispatches, general.dispatches, bindSameMemory))
    return failure();
  DenseSet<artifact::ExprId> assured;
  for (const auto &precondition : general.preconditions)
    assured.insert(precondition->condition);
  Size applies(expressions, expressions.constant(1));
  for (const auto &precondition : preferred.preconditions)
    if (!assured.contains(precondition->condition))
      applies = applies.both({expressions, precondition->condition});

  for (auto [from, into] :
       llvm::zip_equal(preferred.dispatches, general.dispatches)) {
    for (const auto &variant : from->variants)
      variant->guard = applies.both({expressions, variant->guard}).getId();
    into->variants.insert(into->variants.begin(),
                          std::move_iterator(from->variants.begin()),
                          std::move_iterator(from->variants.end()));
  }
  return success();
}

static auto getDefinitions(ModuleOp module) {
  return llvm::filter_to_vector(
      llvm::to_vector(module.getOps<func::FuncOp>()),
      [](func::FuncOp function) { return !function.isDeclaration(); });
}

FailureOr<artifact::ArtifactT>
dwconv::writeArtifact(ArrayRef<ModuleOp> lowered) {
  artifact::ArtifactT artifact;
  Tables tables(artifact);
  SymbolTableCollection symbolTables;
  ModuleOp general = lowered.back();
  for (func::FuncOp function : getDefinitions(general))
    if (failed(writeFunction(function, tables, symbolTables,
                             artifact::append(artifact.functions))))
      return failure();

  for (ModuleOp module : llvm::reverse(lowered.drop_back())) {
    for (auto [function, merged] :
         llvm::zip_equal(getDefinitions(module), artifact.functions)) {
      artifact::FunctionT preferred;
      if (failed(writeFunction(function, tables, symbolTables, preferred)))
        return failure();
      if (failed(mergeVariants(preferred, *merged, tables.getExpressions())))
        emitRemark(function.getLoc())
            << "left out the profile '" << getTarget(module).getName()
            << "', which divides the function into other dispatches";
    }
  }
  if (std::optional<std::string> fault = artifact::verify(artifact))
    return emitError(general.getLoc())
           << "cannot write an artifact: " << *fault;
  return artifact;
}
