// The ops that tiling leaves in a convolution's place.

#ifndef DWCONV_DIALECT_DISPATCHOPS_TD
#define DWCONV_DIALECT_DISPATCHOPS_TD

include "dwconv/Dialect/Types.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DWConv_DispatchOp : DWConv_Op<"dispatch", [
    AttrSizedOperandSegments, Pure,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    RangedTypesMatchWith<"results have the types of outs", "outs", "results",
                         "::llvm::make_range($_self.begin(), $_self.end())">]> {
  let summary = "Launches the first of several kernels whose guard holds";
  let description = [{
    ```mlir
    %y = dwconv.dispatch [#dwconv.variant<kernel = @conv::@conv,
                                          grid = affine_map<()[s0] -> (s0, 1, 1)>>]
        ins(%x, %w : tensor<?x8x8x4xf32>, tensor<3x3x4xf32>)
        outs(%empty : tensor<?x6x6x4xf32>) sizes(%batch)
    ```

    The *symbols* of a dispatch are its `sizes`, then for each binding listed
    in `views` an element offset and a stride for each physical dimension but
    the channel block. Whoever binds the view supplies those. Bindings are
    numbered through `ins` and then `outs`.

    Every variant's kernel takes the bindings (a flat `memref<?xT>` or a
    `!dwconv.texture`), the symbols as i32, and the `scalars`, in that order.

    Each result is its `outs` operand after the kernel has written it. With
    `ranges`, which holds a byte offset and a byte count for each binding, the
    kernel sees only those bytes and the rest of each result keeps its
    contents: a tensor past the target's limits takes a chain of dispatches.
  }];
  let arguments = (ins
    DWConv_VariantArrayAttr:$variants,
    Variadic<DWConv_Tensor>:$ins,
    Variadic<DWConv_Tensor>:$outs,
    Variadic<Index>:$sizes,
    Variadic<DWConv_Scalar>:$scalars,
    OptionalAttr<DenseI64ArrayAttr>:$views,
    OptionalAttr<DenseI64ArrayAttr>:$ranges);
  let results = (outs Variadic<DWConv_Tensor>:$results);
  let assemblyFormat = [{
    $variants `ins` `(` $ins `:` type($ins) `)` `outs` `(` $outs `:` type($outs) `)`
    (`sizes` `(` $sizes^ `)`)? (`scalars` `(` $scalars^ `:` type($scalars) `)`)?
    (`views` $views^)? (`ranges` $ranges^)? attr-dict
  }];
  let extraClassDeclaration = [{
    /// `ins` followed by `outs`.
    OperandRange getBindings() {
      return getOperands().take_front(getIns().size() + getOuts().size());
    }
    unsigned getNumSymbols();
  }];
  let hasVerifier = 1;
}

def DWConv_RequireOp : DWConv_Op<"require"> {
  let summary = "Refuses a launch whose run-time sizes break a rule";
  let description = [{
    ```mlir
    dwconv.require affine_set<()[s0, s1] : (s0 - s1 == 0)> [%a, %b], "expected equal channels"
    ```
  }];
  let arguments = (ins IntegerSetAttr:$condition, Variadic<Index>:$sizes, StrAttr:$message);
  let assemblyFormat = "$condition ` ` `[` $sizes `]` `,` $message attr-dict";
  let hasVerifier = 1;
}

#endif // DWCONV_DIALECT_DISPATCHOPS_TD
