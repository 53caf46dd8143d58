!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %images = transform.structured.match ops{["dwconv.conv"]}
        attributes {output_layout = #dwconv.layout<nhwc>} in %root : (!op) -> !op
    %tiles, %loops:3 = transform.structured.tile_using_for %images tile_sizes [0, 2, 4, 2]
        : (!op) -> (!op, !op, !op, !op)

    %consumer = transform.structured.match attributes {consumer} in %root : (!op) -> !op
    %producer = transform.structured.match attributes {producer} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %consumer tile_sizes [2] : (!op) -> (!op, !op)
    transform.structured.fuse_into_containing_op %producer into %loop : (!op, !op) -> (!op, !op)
    transform.yield
  }
}
