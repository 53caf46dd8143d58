// Passes that choose layouts and fold the conversions between them.

#ifndef DWCONV_TRANSFORMS_PACKING_PASSES_TD
#define DWCONV_TRANSFORMS_PACKING_PASSES_TD

include "mlir/Pass/PassBase.td"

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
