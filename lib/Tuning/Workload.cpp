// Makes workloads of layers and of a module's functions.

#include "dwconv/Tuning/Workload.h"
#include "Subject.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Transforms/Scheduling/Problem.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::dwconv;

Workload dwconv::getLayerWorkload(Layer layer) {
  Workload workload{.name = layer.name,
                    .family = layer.family,
                    .batch = layer.batch,
                    .type = getName(layer.inputType).str(),
                    .layout = layer.inputLayout,
                    .multiplyAdds = layer.countMultiplyAdds()};
  if (!layer.schedule.empty())
    workload.schedules.push_back(std::exchange(layer.schedule, {}));
  workload.build = [layer](MLIRContext &context) {
    llvm::Expected<LayerFunction> built = buildLayer(context, layer);
    if (!built)
      return built;
    for (Value weights :
         {Value(built->conv.getFilter()), Value(built->conv.getBias())})
      if (weights)
        built->function.setArgAttr(cast<BlockArgument>(weights).getArgNumber(),
                                   DWConvDialect::kUnchangingAttrName,
                                   UnitAttr::get(&context));
    return built;
  };
  return workload;
}

static llvm::Expected<SmallVector<LayerArgument>>
describeArguments(func::FuncOp function) {
  SmallVector<LayerArgument> arguments;
  for (Type type : function.getArgumentTypes()) {
    if (type.isIntOrFloat()) {
      arguments.push_back({.elementType = type});
      continue;
    }
    if (type.isIndex() || !getLogicalType(type).hasStaticShape())
      return formatError("expected '{0}' to take no sizes at run time, got {1}",
                         function.getName(), type);
    RankedTensorType logical = getLogicalType(type);
    arguments.push_back({.shape = llvm::to_vector(logical.getShape()),
                         .elementType = logical.getElementType()});
  }
  return arguments;
}

/// Labels a workload by the input of its first op.
static void label(Workload &workload, func::FuncOp function) {
  SmallVector<Operation *> ops = getScheduledOps(function);
  if (ops.empty())
    return;
  Operand input = Problem::describe(ops.front())->input;
  workload.batch = input.extents[Axis::Batch];
  workload.type = llvm::to_string(input.elementType);
  workload.layout = input.layout.getName();
}

/// Returns a module that holds `function` alone.
static std::string extractFunction(func::FuncOp function) {
  OwningOpRef<ModuleOp> alone = ModuleOp::create(function.getLoc());
  (*alone)->setDiscardableAttrs(
      function->getParentOp()->getDiscardableAttrDictionary());
  alone->push_back(function.clone());
  return toBytecode(*alone);
}

llvm::Expected<std::vector<Workload>>
dwconv::getModuleWorkloads(ModuleOp module) {
  std::vector<Workload> workloads;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || function.isExternal())
      continue;
    if (llvm::Error error = describeArguments(function).takeError())
      return error;
    Workload &workload = workloads.emplace_back();
    workload.name = function.getName();
    label(workload, function);
    workload.build =
        [bytecode = extractFunction(function)](
            MLIRContext &context) -> llvm::Expected<LayerFunction> {
      LayerFunction built;
      if (llvm::Error error =
              fromBytecode(context, bytecode).moveInto(built.module))
        return error;
      built.function = *built.module->getOps<func::FuncOp>().begin();
      built.arguments = cantFail(describeArguments(built.function));
      return built;
    };
  }
  return workloads;
}
