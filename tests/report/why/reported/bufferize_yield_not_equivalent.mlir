// REPORT: https://github.com/iree-org/iree/issues/16956
// COMMAND: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries
// CAUSE: The loop yields what linalg.exp wrote to a new tensor, and not to the loop's own.
// MENTIONS: scf.yield ; linalg.exp
// AT: scf.yield
func.func @decay(%start: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%now = %start) -> tensor<4xf32> {
    %fresh = bufferization.alloc_tensor() : tensor<4xf32>
    %next = linalg.exp ins(%now : tensor<4xf32>) outs(%fresh : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %end : tensor<4xf32>
}
