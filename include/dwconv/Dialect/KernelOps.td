// The memory accesses that tiling writes into kernels. They know no target.

#ifndef DWCONV_DIALECT_KERNELOPS_TD
#define DWCONV_DIALECT_KERNELOPS_TD

include "dwconv/Dialect/Types.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DWConv_Buffer : MemRefRankOf<[DWConv_Element], [1]>;
def DWConv_Lanes : AnyTypeOf<[DWConv_Scalar, VectorOfLengthAndType<[2, 4], [F32, I32]>]>;
def DWConv_Texel : VectorOfLengthAndType<[4], [F32]>;
def DWConv_Matrix : Type<CPred<"::llvm::isa<::mlir::gpu::MMAMatrixType>($_self)">,
                         "cooperative matrix", "::mlir::gpu::MMAMatrixType">;

def DWConv_LoadOp : DWConv_Op<"load"> {
  let summary = "Loads adjacent elements in one access, and widens them";
  let description = [{
    ```mlir
    %low, %high = dwconv.load %input[%offset] if %inside
        : memref<?xf16> -> vector<4xf32>, vector<4xf32>
    ```
    The results share a type and hold the elements in order. Their total count
    is a power of two that spans at most 16 bytes, and `offset` is a multiple
    of it. Floats widen to f32, and integers to i32, by sign unless
    `zero_extend`.

    A false `mask` makes every result zero, whatever the memory holds. The
    elements must lie inside the buffer even then, so no branch is needed.
  }];
  let arguments = (ins
    Arg<DWConv_Buffer, "", [MemRead]>:$buffer, I32:$offset, Optional<I1>:$mask,
    UnitAttr:$zero_extend);
  let results = (outs Variadic<DWConv_Lanes>:$values);
  let assemblyFormat = [{
    $buffer `[` $offset `]` (`if` $mask^)? attr-dict `:` type($buffer) `->` type($values)
  }];
  let extraClassDeclaration = [{ int64_t getNumElements(); }];
  let hasVerifier = 1;
}

def DWConv_StoreOp : DWConv_Op<"store"> {
  let summary = "Narrows elements, and stores them adjacently in one access";
  let description = [{
    The inverse of `dwconv.load`, with the same rules on count and alignment.
    Floats are rounded and integers truncated. No other byte changes, though
    another thread may be storing to the rest of the word.
  }];
  let arguments = (ins
    Arg<DWConv_Buffer, "", [MemWrite]>:$buffer, I32:$offset, Variadic<DWConv_Lanes>:$values);
  let assemblyFormat = [{
    $buffer `[` $offset `]` `,` $values attr-dict `:` type($buffer) `,` type($values)
  }];
  let extraClassDeclaration = [{ int64_t getNumElements(); }];
  let hasVerifier = 1;
}

def DWConv_LoadTexelOp : DWConv_Op<"load_texel"> {
  let summary = "Fetches the texel at coordinates inside a texture";
  let arguments = (ins
    Arg<DWConv_TextureType, "", [MemRead]>:$texture, Variadic<I32>:$coordinates);
  let results = (outs DWConv_Texel:$value);
  let assemblyFormat = [{
    $texture `[` $coordinates `]` attr-dict `:` qualified(type($texture)) `->` type($value)
  }];
  let hasVerifier = 1;
}

def DWConv_StoreTexelOp : DWConv_Op<"store_texel"> {
  let summary = "Writes the texel at coordinates inside a texture";
  let arguments = (ins
    Arg<DWConv_TextureType, "", [MemWrite]>:$texture, Variadic<I32>:$coordinates,
    DWConv_Texel:$value);
  let assemblyFormat = [{
    $texture `[` $coordinates `]` `,` $value attr-dict
    `:` qualified(type($texture)) `,` type($value)
  }];
  let hasVerifier = 1;
}

def DWConv_GatherMatrixOp : DWConv_Op<"gather_matrix", [AllTypesMatch<["indices", "result"]>]> {
  let summary = "Builds a cooperative matrix by looking each element up in a table";
  let description = [{
    Element (r, c) of the result is `table[offset + indices(r, c)]`, where
    `indices` holds small whole numbers. Which thread holds which element is
    the driver's secret; a matrix of indices carries it along, so a banded
    matrix can be made from one filter row without storing the band anywhere.
  }];
  let arguments = (ins
    Arg<MemRefRankOf<[F16], [1]>, "", [MemRead]>:$table, I32:$offset, DWConv_Matrix:$indices);
  let results = (outs DWConv_Matrix:$result);
  let assemblyFormat = [{
    $table `[` $offset `+` $indices `]` attr-dict `:` type($table) `,` type($result)
  }];
}

#endif // DWCONV_DIALECT_KERNELOPS_TD
