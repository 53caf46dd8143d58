// Passes that choose layouts and fold the conversions between them.

#ifndef DWCONV_TRANSFORMS_PACKING_PASSES_TD
#define DWCONV_TRANSFORMS_PACKING_PASSES_TD

include "mlir/Pass/PassBase.td"

def ChooseLayouts : Pass<"dwconv-choose-layouts", "::mlir::func::FuncOp"> {
  let summary = "Moves convolutions to blocked or texture layouts";
  let description = [{
    Packs each convolution's operands and unpacks its result, so that the
    function's own types stay as they are. A layout of the right kind that an
    input already has is carried down the chain of layers. A convolution with a
    `schedule`, an `abi` or `state` keeps its layouts.

    `auto` takes textures on Adreno, `c4` on Mali and Apple, and otherwise
    changes nothing. A tensor that no texture of the target can hold takes a
    buffer under `auto`, with a remark, and fails the pass under `texture`.
  }];
  let dependentDialects = ["DWConvDialect"];
  let options = [
    Option<"packing", "packing", "::mlir::dwconv::Packing", "::mlir::dwconv::Packing::Auto",
           "The layouts inside a function", "::mlir::dwconv::getPackingChoices()">
  ];
}

def FoldLayouts : Pass<"dwconv-fold-layouts", "::mlir::func::FuncOp"> {
  let summary = "Removes packs and unpacks that need no dispatch of their own";
  let description = [{
    Cancels an unpack against the pack that follows it. Has a convolution write
    the layout that its only user wants, and read the layout that its input or
    an extra arrives in. A pack stays if it runs once, or if it transposes the
    input of a large window or of several ops. The pass never fails.
  }];
  let dependentDialects = ["DWConvDialect"];
}

def FitBindings : Pass<"dwconv-fit-bindings", "::mlir::func::FuncOp"> {
  let summary = "Spares buffers where a convolution binds more than the target can";
  let description = [{
    Drops a bias of zeros, then moves the bias, extras and filter to textures
    until the buffers are few enough: first those known at compile time, then
    the rest. An integer constant goes there as floats that hold it exactly.
    The pass never fails: scheduling refuses what still does not fit.
  }];
  let dependentDialects = ["DWConvDialect"];
}

def PackConstants : Pass<"dwconv-pack-constants", "::mlir::func::FuncOp"> {
  let summary = "Packs constants at compile time";
  let description = [{
    Replaces a pack or an unpack of a `dense` or `dense_resource` constant by a
    constant, whose spare lanes are zero. One of more than 64 MiB is left for
    the device to pack, once. Fails on a resource of the wrong size.
  }];
  let dependentDialects = ["DWConvDialect"];
}

def IsolateBoundaries : Pass<"dwconv-isolate-boundaries", "::mlir::func::FuncOp"> {
  let summary = "Gives each result of a function memory of its own";
  let description = [{
    An artifact has nothing but dispatches to fill its caller's memory with. So
    this pass copies a result that is an argument, a constant or another result,
    and a view on its way to or from a reshape. It also replaces each `outs`
    operand by an empty tensor, and records as `dwconv.layout` the axes that the
    ops give to an argument or result.

    The copies keep their layout, so folding would remove them: run the pass
    just before scheduling. It never fails.
  }];
  let dependentDialects = ["DWConvDialect"];
}

#endif // DWCONV_TRANSFORMS_PACKING_PASSES_TD
