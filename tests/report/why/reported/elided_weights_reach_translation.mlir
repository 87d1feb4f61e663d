// REPORT: https://github.com/llvm/llvm-project/issues/64868
// COMMAND: sh -c 'mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries --convert-to-llvm --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir'
// CAUSE: The arith.constant holds dense_resource<__elided__>, a placeholder with no data. It becomes an llvm.mlir.global whose initializer the translation cannot read.
// MENTIONS: llvm.mlir.global ; goes back to arith.constant
// AT: %weights = arith.constant
func.func @weight(%i: index) -> f32 {
  %weights = arith.constant dense_resource<__elided__> : tensor<24xf32>
  %w = tensor.extract %weights[%i] : tensor<24xf32>
  return %w : f32
}
