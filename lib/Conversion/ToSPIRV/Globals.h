// The variables, capabilities and entry point of one kernel's SPIR-V module.

#ifndef DWCONV_LIB_CONVERSION_TOSPIRV_GLOBALS_H
#define DWCONV_LIB_CONVERSION_TOSPIRV_GLOBALS_H

#include "dwconv/Transforms/Legalize/KernelInterface.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::dwconv {

/// Declares each global variable when the kernel's body first asks for it.
class Globals {
public:
  /// Starts an empty function in `module`.
  Globals(gpu::GPUFuncOp kernel, KernelInterface interface,
          spirv::ModuleOp module);

  /// A builder for the function's first block, which dominates the body.
  OpBuilder &getPrologue() { return prologue; }
  /// Cooperative matrices need Vulkan's memory model.
  bool usesMatrices() const { return hasMatrices; }

  Value getConstant(TypedAttr value);
  Value getConstant(int32_t value);
  Value getBuiltIn(spirv::BuiltIn builtIn, Type type);
  Value getParameter(BlockArgument parameter);
  Value getImage(Value texture);
  /// Returns a pointer to the `index`th `unit` of a binding or shared array.
  Value getPointer(ImplicitLocOpBuilder &builder, Value buffer, Type unit,
                   Value index);

  /// Declares the entry point, and all that the module has come to need.
  void finish();

private:
  spirv::GlobalVariableOp declare(const Twine &name, Type type,
                                  spirv::StorageClass storage);
  Value addressOf(spirv::GlobalVariableOp variable);
  void bind(spirv::GlobalVariableOp variable, uint32_t number);
  const KernelBinding &getBinding(Value argument) const;
  Value declareBuffer(Value buffer, Type unit);
  Value declareSharedArray(Value buffer, Type unit);
  Value declareParameters();

  gpu::GPUFuncOp kernel;
  KernelInterface interface;
  spirv::ModuleOp module;
  spirv::FuncOp function;
  SymbolTable symbols;
  OpBuilder prologue;
  bool hasMatrices;

  DenseMap<Attribute, Value> constants;
  DenseMap<spirv::BuiltIn, Value> builtIns;
  DenseMap<std::pair<Value, Type>, Value> views;
  DenseMap<Value, Value> images;
  Value parameters;
  SmallVector<Attribute> inputs;
  llvm::SmallSetVector<spirv::Capability, 8> capabilities;
  llvm::SmallSetVector<spirv::Extension, 4> extensions;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOSPIRV_GLOBALS_H
