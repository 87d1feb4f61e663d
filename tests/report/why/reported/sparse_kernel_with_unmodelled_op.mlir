// REPORT: https://github.com/llvm/llvm-project/issues/218097
// COMMAND: mlir-opt %s --sparsifier -o /dev/null
// CAUSE: The sparsifier cannot build a sparse loop for the arith.minsi in this kernel and silently leaves the linalg.generic alone. That op still uses the sparse tensor when sparse-tensor-conversion turns it into a pointer; with arith.addi the file compiles.
// MENTIONS: GenericOpSparsifier of sparsification ; holds arith.minsi
// AT: %r = linalg.generic
#vec = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
#id = affine_map<(i) -> (i)>
func.func @cap(%s: tensor<12xi64, #vec>, %limits: tensor<12xi64>) -> tensor<12xi64> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%s : tensor<12xi64, #vec>) outs(%limits : tensor<12xi64>) {
  ^bb0(%x: i64, %limit: i64):
    %low = arith.minsi %x, %limit : i64
    linalg.yield %low : i64
  } -> tensor<12xi64>
  return %r : tensor<12xi64>
}
