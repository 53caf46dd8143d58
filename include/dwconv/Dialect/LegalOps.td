// The ops that legalization leaves in kernels. Each is one instruction or one
// expression of the target's language.

#ifndef DWCONV_DIALECT_LEGALOPS_TD
#define DWCONV_DIALECT_LEGALOPS_TD

include "dwconv/Dialect/Types.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DWConv_Memory : MemRefRankOf<[DWConv_Element], [1]>;
def DWConv_Unit : AnyTypeOf<[F32, F16, I32, I16, I8,
                             VectorOfLengthAndType<[2, 4], [F32, F16, I32]>]>;
def DWConv_UnitAttr : TypeAttrOf<DWConv_Unit>;

def DWConv_ReadOp : DWConv_Op<"read"> {
  let summary = "Reads one unit of a buffer";
  let description = [{
    ```mlir
    %words = dwconv.read %input[%i] as vector<4xi32> : memref<?xf16> -> vector<4xi32>
    ```
    views the buffer's bytes as an array of `unit`. The result has 32-bit lanes:
    f16 is converted, and i8 and i16 fill the low bits, leaving the rest
    unspecified.
  }];
  let arguments = (ins Arg<DWConv_Memory, "", [MemRead]>:$buffer, I32:$index,
                       DWConv_UnitAttr:$unit);
  let results = (outs AnyType:$value);
  let assemblyFormat = [{
    $buffer `[` $index `]` `as` $unit attr-dict `:` type($buffer) `->` type($value)
  }];
  let hasVerifier = 1;
}

def DWConv_WriteOp : DWConv_Op<"write"> {
  let summary = "Writes one unit of a buffer";
  let description = [{ The inverse of `dwconv.read`: it rounds or truncates. }];
  let arguments = (ins Arg<DWConv_Memory, "", [MemWrite]>:$buffer, I32:$index,
                       AnyType:$value, DWConv_UnitAttr:$unit);
  let assemblyFormat = [{
    $buffer `[` $index `]` `as` $unit `,` $value attr-dict `:` type($buffer) `,` type($value)
  }];
  let hasVerifier = 1;
}

def DWConv_WriteBitsOp : DWConv_Op<"write_bits"> {
  let summary = "Replaces some bits of a 32-bit word, which other threads may share";
  let description = [{
    Atomically ands the word at `index` with `keep`, then ors it with `value`.
  }];
  let arguments = (ins Arg<DWConv_Memory, "", [MemRead, MemWrite]>:$buffer, I32:$index,
                       I32:$value, I32:$keep);
  let assemblyFormat = [{
    $buffer `[` $index `]` `,` $value `keep` $keep attr-dict `:` type($buffer)
  }];
}

def DWConv_UnpackHalvesOp : DWConv_Op<"unpack_halves", [Pure]> {
  let summary = "Converts the two f16 in each of one or two words, low half first";
  let arguments = (ins Variadic<I32>:$words);
  let results = (outs VectorOfLengthAndType<[2, 4], [F32]>:$value);
  let assemblyFormat = "$words attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def DWConv_PackHalvesOp : DWConv_Op<"pack_halves", [Pure]> {
  let summary = "Rounds two floats to f16, and joins them in a word";
  let arguments = (ins F32:$low, F32:$high);
  let results = (outs I32:$word);
  let assemblyFormat = "$low `,` $high attr-dict";
}

#endif // DWCONV_DIALECT_LEGALOPS_TD
