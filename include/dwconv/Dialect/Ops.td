// The dwconv ops on tensors. `docs/spec.md` defines them and numbers their rules.

#ifndef DWCONV_DIALECT_OPS_TD
#define DWCONV_DIALECT_OPS_TD

include "dwconv/Dialect/Types.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DWConv_ConvOp : DWConv_Op<"conv", [
    AttrSizedOperandSegments, DestinationStyleOpInterface, IsolatedFromAbove, Pure]> {
  let summary = "Depthwise or grouped convolution, with its bias and epilogue";
  let description = [{
    ```mlir
    %y = dwconv.conv input(%x : tensor<1x8x8x4xf16> as nhwc)
        filter(%w : tensor<3x3x4xf16> as hwc) bias(%b : tensor<4xf16> as c)
        outs(%empty : tensor<1x4x4x4xf16>)
        strides [2, 2] low [1, 1] high [1, 1] -> tensor<1x4x4x4xf16> as nhwc {
    ^bb0(%sum: f32):
      %zero = arith.constant 0.0 : f32
      %relu = arith.maximumf %sum, %zero : f32
      dwconv.yield %relu : f32
    }
    ```

    A plain tensor names its axes after `as`; a packed one has them in its
    type. The filter's `i` axis counts a group's input channels, and
    `multiplier` its output channels: both are 1 in a depthwise convolution.

    Window lists have an entry for each spatial axis, in the order d, h, w.
    `strides`, `dilations`, `low` and `high` may hold run-time values.
    `input_dilations` spreads the input out, as a transposed convolution does.

    The optional epilogue takes the sum with its bias, then one element of each
    of the `extras`, and yields the result's element. Floats arrive and leave
    as f32. An extra is a scalar, or a tensor with any of the result's axes.

    `state` holds the positions that precede the input along `w`, in the
    input's layout. The second result is the state for the next call.

    `outs` gives each plain result a destination, whose contents are ignored.
  }];

  let arguments = (ins
    DWConv_Tensor:$input,
    DWConv_Tensor:$filter,
    Optional<DWConv_Tensor>:$bias,
    Optional<DWConv_Plain>:$state,
    Variadic<AnyTypeOf<[DWConv_Tensor, DWConv_Scalar]>>:$extras,
    Variadic<DWConv_Plain>:$outs,
    Variadic<Index>:$strides,
    Variadic<Index>:$dilations,
    Variadic<Index>:$low,
    Variadic<Index>:$high,
    DWConv_LayoutAttr:$input_layout,
    DWConv_LayoutAttr:$filter_layout,
    OptionalAttr<DWConv_LayoutAttr>:$bias_layout,
    OptionalAttr<DWConv_LayoutArrayAttr>:$extra_layouts,
    DWConv_LayoutAttr:$output_layout,
    OptionalAttr<DenseI64ArrayAttr>:$static_strides,
    OptionalAttr<DenseI64ArrayAttr>:$static_dilations,
    OptionalAttr<DenseI64ArrayAttr>:$static_low,
    OptionalAttr<DenseI64ArrayAttr>:$static_high,
    OptionalAttr<DenseI64ArrayAttr>:$input_dilations,
    DefaultValuedOptionalAttr<I64Attr, "1">:$multiplier,
    OptionalAttr<DWConv_PadModeAttr>:$pad_mode,
    OptionalAttr<AnyAttrOf<[F32Attr, I32Attr]>>:$pad_value,
    DefaultValuedOptionalAttr<I32Attr, "0">:$input_zero_point,
    DefaultValuedOptionalAttr<I32Attr, "0">:$filter_zero_point,
    UnitAttr:$input_unsigned,
    UnitAttr:$filter_unsigned,
    OptionalAttr<DWConv_ScheduleAttr>:$schedule,
    OptionalAttr<DWConv_AbiAttr>:$abi);
  let results = (outs DWConv_Tensor:$output, Optional<DWConv_Plain>:$new_state);
  let regions = (region MaxSizedRegion<1>:$epilogue);

  let assemblyFormat = [{
    `input` `(` $input `:` custom<Laid>(type($input), $input_layout) `)`
    `filter` `(` $filter `:` custom<Laid>(type($filter), $filter_layout) `)`
    (`bias` `(` $bias^ `:` custom<Laid>(type($bias), $bias_layout) `)`)?
    (`state` `(` $state^ `:` type($state) `)`)?
    (`extras` `(` custom<Extras>($extras, type($extras), $extra_layouts)^ `)`)?
    (`outs` `(` $outs^ `:` type($outs) `)`)?
    oilist(`strides` custom<WindowList>($strides, $static_strides)
         | `dilations` custom<WindowList>($dilations, $static_dilations)
         | `low` custom<WindowList>($low, $static_low)
         | `high` custom<WindowList>($high, $static_high))
    (`input_dilations` $input_dilations^)?
    (`pad_mode` $pad_mode^)? (`schedule` $schedule^)? (`abi` $abi^)?
    attr-dict `->` custom<Laid>(type($output), $output_layout)
    (`,` type($new_state)^)? ($epilogue^)?
  }];

  let builders = [
    // Leaves the epilogue empty, and makes `outs` if the spec has none.
    OpBuilder<(ins "const ConvSpec &":$spec)>
  ];
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getOutsMutable(); }

    /// The op's operands and attributes, ready to be edited and built again.
    ConvSpec getSpec();
    /// The type of sums, f32 or i32.
    Type getSumType();
    /// Adds an epilogue with its arguments and no ops.
    Block *addEpilogueBlock();
  }];
  let hasCanonicalizeMethod = 1;
  let hasRegionVerifier = 1;
  let hasVerifier = 1;
}

def DWConv_YieldOp : DWConv_Op<"yield", [HasParent<"ConvOp">, Pure, ReturnLike, Terminator]> {
  let summary = "Ends an epilogue with the result's element";
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

class DWConv_RelayoutOp<string mnemonic, Type resultType> : DWConv_Op<mnemonic, [Pure]> {
  let arguments = (ins
    DWConv_Tensor:$source,
    DWConv_LayoutAttr:$source_layout,
    DWConv_LayoutAttr:$result_layout,
    OptionalAttr<DWConv_ScheduleAttr>:$schedule);
  let results = (outs resultType:$result);
  let assemblyFormat = [{
    $source (`schedule` $schedule^)? attr-dict
    `:` custom<Laid>(type($source), $source_layout)
    `->` custom<Laid>(type($result), $result_layout)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def DWConv_PackOp : DWConv_RelayoutOp<"pack", DWConv_PackedType> {
  let summary = "Copies a tensor into a blocked or texture layout";
  let description = [{
    ```mlir
    %p = dwconv.pack %x : tensor<1x8x8x6xf16> as nhwc -> !dwconv.packed<1x6x8x8xf16, nchw4>
    ```
  }];
}

def DWConv_UnpackOp : DWConv_RelayoutOp<"unpack", DWConv_Plain> {
  let summary = "Copies a tensor into a row-major layout";
  let description = [{
    ```mlir
    %x = dwconv.unpack %p : !dwconv.packed<1x6x8x8xf16, nchw4> -> tensor<1x8x8x6xf16> as nhwc
    ```
    The source may itself be plain, which makes this a transposition.
  }];
}

def DWConv_ConstantOp : DWConv_Op<"constant", [ConstantLike, Pure]> {
  let summary = "A packed tensor known at compile time";
  let description = [{
    `value` holds the elements as they are stored, spare lanes included: its
    shape is the layout's physical shape.
  }];
  let arguments = (ins ElementsAttr:$value);
  let results = (outs DWConv_PackedType:$result);
  let assemblyFormat = "attr-dict $value `->` qualified(type($result))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def DWConv_EmptyOp : DWConv_Op<"empty", [Pure]> {
  let summary = "A packed tensor with unspecified contents, like `tensor.empty`";
  let arguments = (ins Variadic<Index>:$dynamic_sizes);
  let results = (outs DWConv_PackedType:$result);
  let assemblyFormat = "`(` $dynamic_sizes `)` attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def DWConv_DimOp : DWConv_Op<"dim", [Pure]> {
  let summary = "A logical extent of a packed tensor, like `tensor.dim`";
  let arguments = (ins DWConv_PackedType:$source, I64Attr:$index);
  let results = (outs Index:$result);
  let assemblyFormat = "$source `,` $index attr-dict `:` qualified(type($source))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // DWCONV_DIALECT_OPS_TD
