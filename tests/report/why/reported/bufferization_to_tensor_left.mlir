// REPORT: https://github.com/llvm/llvm-project/issues/60104
// COMMAND: mlir-opt %s --one-shot-bufferize --convert-bufferization-to-memref
// CAUSE: Function boundaries were not bufferized, so a to_tensor stays.
// MENTIONS: bufferization.to_tensor ; one-shot-bufferize
// AT: tensor.
func.func @filled(%v: f32, %i: index) -> tensor<3xf32> {
  %e = tensor.empty() : tensor<3xf32>
  %t = tensor.insert %v into %e[%i] : tensor<3xf32>
  return %t : tensor<3xf32>
}
