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
    elements must lie inside the buffer even then, so that no branch is needed,
    unless the load is `guarded`: that reads nothing when its mask is false.
  }];
  let arguments = (ins
    Arg<DWConv_Buffer, "", [MemRead]>:$buffer, I32:$offset, Optional<I1>:$mask,
    UnitAttr:$zero_extend, UnitAttr:$guarded);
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

def DWConv_PrefetchOp : DWConv_Op<"prefetch"> {
  let summary = "Waits until some elements of a buffer are in the cache";
  let description = [{ A hint, which only SPIR-V acts on. The offsets lie inside the buffer. }];
  let arguments = (ins DWConv_Buffer:$buffer, Variadic<I32>:$offsets);
  let assemblyFormat = "$buffer `[` $offsets `]` attr-dict `:` type($buffer)";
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

def DWConv_MakeMatrixOp : DWConv_Op<"make_matrix", [Pure]> {
  let summary = "Builds a cooperative matrix from the elements that each thread holds";
  let description = [{
    The operands are this thread's share, in the driver's order, as f32. Those
    of an f16 matrix are rounded; legalization replaces them by i32 words that
    hold two each.
  }];
  let arguments = (ins Variadic<DWConv_Scalar>:$elements);
  let results = (outs DWConv_Matrix:$result);
  let assemblyFormat = "$elements attr-dict `:` functional-type($elements, $result)";
}

#endif // DWCONV_DIALECT_KERNELOPS_TD
