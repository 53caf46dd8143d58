// Transform-dialect ops, with which a host's script steers dwconv.

#ifndef DWCONV_TRANSFORMOPS_TRANSFORMOPS_TD
#define DWCONV_TRANSFORMOPS_TRANSFORMOPS_TD

include "dwconv/Dialect/Attributes.td"
include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class DWConv_TransformOp<string mnemonic> : Op<Transform_Dialect, "dwconv." # mnemonic, [
    FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface, TransformEachOpTrait,
    TransformOpInterface]> {
  let cppNamespace = "::mlir::dwconv";
  let results = (outs TransformHandleTypeInterface:$result);
  let extraClassDeclaration = [{
    DiagnosedSilenceableFailure applyToOne(
        transform::TransformRewriter &rewriter, Operation *target,
        transform::ApplyToEachResultList &results, transform::TransformState &state);
  }];
}

def DWConv_TransformImportOp : DWConv_TransformOp<"import"> {
  let summary = "Turns chosen linalg or TOSA convolutions into `dwconv.conv`";
  let description = [{
    ```mlir
    %conv = transform.dwconv.import %linalg : (!transform.any_op) -> !transform.any_op
    ```
    Does for these ops what `dwconv-import` does for all, absorbing the ops
    around them. Fails silenceably on an op that it cannot take.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` functional-type($target, $result)";
}

def DWConv_TransformSetLayoutsOp : DWConv_TransformOp<"set_layouts"> {
  let summary = "Has a `dwconv.conv` read and write other layouts";
  let description = [{
    ```mlir
    %packed = transform.dwconv.set_layouts %conv input <nchw4> filter <chw4> output <nchw4>
        : (!transform.any_op) -> !transform.any_op
    ```
    Packs the operands and unpacks the result, so other ops see no change.
    Fails silenceably, changing nothing, if a layout has other axes than its
    tensor or cannot hold it.
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$target,
    OptionalAttr<DWConv_LayoutAttr>:$input,
    OptionalAttr<DWConv_LayoutAttr>:$filter,
    OptionalAttr<DWConv_LayoutAttr>:$bias,
    OptionalAttr<DWConv_LayoutAttr>:$output);
  let assemblyFormat = [{
    $target (`input` $input^)? (`filter` $filter^)? (`bias` $bias^)? (`output` $output^)?
    attr-dict `:` functional-type($target, $result)
  }];
}

def DWConv_TransformSetScheduleOp : DWConv_TransformOp<"set_schedule"> {
  let summary = "Gives a convolution, a pack or an unpack its schedule";
  let description = [{
    ```mlir
    %done = transform.dwconv.set_schedule %conv <strategy = direct, threads = 64>
        : (!transform.any_op) -> !transform.any_op
    ```
    Fails silenceably if the module's target cannot run the schedule.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, DWConv_ScheduleAttr:$schedule);
  let assemblyFormat = "$target $schedule attr-dict `:` functional-type($target, $result)";
}

#endif // DWCONV_TRANSFORMOPS_TRANSFORMOPS_TD
