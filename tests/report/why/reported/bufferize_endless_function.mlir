// REPORT: https://github.com/llvm/llvm-project/issues/120535
// COMMAND: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries
// CAUSE: The function never returns.
// MENTIONS: without func.return
// AT: @spin
func.func @spin(%t: tensor<4xf32>) -> tensor<4xf32> {
  cf.br ^again
^again:
  cf.br ^again
}
