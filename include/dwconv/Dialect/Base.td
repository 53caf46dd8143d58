// The dwconv dialect, and the base classes of its attributes, types and ops.

#ifndef DWCONV_DIALECT_BASE_TD
#define DWCONV_DIALECT_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def DWConv_Dialect : Dialect {
  let name = "dwconv";
  let cppNamespace = "::mlir::dwconv";
  let summary = "Depthwise and grouped convolutions, from tensors to GPU kernels";
  let description = [{
    One op says what is computed (`dwconv.conv`), one attribute says where the
    elements lie (`#dwconv.layout`), and one says how the work is shared out
    (`#dwconv.schedule`). Tiling replaces each op by a `dwconv.dispatch` of
    kernels, whose memory accesses are the dialect's remaining ops.

    Attributes on other dialects' ops:

    | name | on | meaning |
    |---|---|---|
    | `dwconv.target` | module | the `#dwconv.target` to compile for |
    | `dwconv.layout` | function argument or result | the axes of a plain tensor, where no op implies them |
    | `dwconv.view` | function argument or result | bound with a run-time offset and strides |
    | `dwconv.unchanging` | function argument | has the same contents in every launch |
    | `dwconv.name` | kernel argument | the argument's role |
    | `dwconv.written` | kernel argument | the kernel writes it, and never reads it |
    | `dwconv.summary` | kernel | lines of text that say what it computes |
    | `dwconv.abi` | kernel | the `#dwconv.abi` to follow |
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::tensor::TensorDialect"
  ];
  let discardableAttrs = (ins
    "::mlir::dwconv::TargetAttr":$target,
    "::mlir::ArrayAttr":$summary,
    "::mlir::dwconv::AbiAttr":$abi);
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral kLayoutAttrName = "dwconv.layout";
    static constexpr ::llvm::StringLiteral kNameAttrName = "dwconv.name";
    static constexpr ::llvm::StringLiteral kUnchangingAttrName = "dwconv.unchanging";
    static constexpr ::llvm::StringLiteral kViewAttrName = "dwconv.view";
    static constexpr ::llvm::StringLiteral kWrittenAttrName = "dwconv.written";

  private:
    void registerAttributes();
    void registerTypes();
    void registerTensorOps();
    void registerDispatchOps();
    void registerKernelOps();
    void registerLegalOps();
  }];
}

class DWConv_Attr<string name, string attrMnemonic> : AttrDef<DWConv_Dialect, name> {
  let mnemonic = attrMnemonic;
}

class DWConv_Type<string name, string typeMnemonic> : TypeDef<DWConv_Dialect, name> {
  let mnemonic = typeMnemonic;
}

class DWConv_Op<string mnemonic, list<Trait> traits = []>
    : Op<DWConv_Dialect, mnemonic, traits>;

#endif // DWCONV_DIALECT_BASE_TD
