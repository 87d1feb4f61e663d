// REPORT: https://github.com/google/heir/issues/2580
// COMMAND: heir-opt %s --mlir-to-ckks
// CAUSE: layout-propagation handles the reducing linalg.generic as if it were elementwise and gives its rank-0 accumulator the rank-1 layout of the input, so the tensor_ext.assign_layout that it inserts is invalid.
// MENTIONS: LayoutPropagation ; that of linalg.generic
// AT: %sum = linalg.generic
func.func @energy(%v: tensor<16xf32> {secret.secret}) -> tensor<f32> {
  %init = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%v : tensor<16xf32>) outs(%init : tensor<f32>) {
  ^bb0(%e: f32, %acc: f32):
    %sq = arith.mulf %e, %e : f32
    %next = arith.addf %sq, %acc : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %sum : tensor<f32>
}
