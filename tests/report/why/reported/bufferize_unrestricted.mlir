// REPORT: https://github.com/llvm/llvm-project/issues/57071
// COMMAND: mlir-opt %s --one-shot-bufferize
// CAUSE: The to_tensor lacks restrict.
// MENTIONS: to_tensor ; restrict
// AT: to_tensor
func.func @poke(%m: memref<4xf32>, %v: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %u = tensor.insert %v into %t[%i] : tensor<4xf32>
  %r = tensor.extract %u[%i] : tensor<4xf32>
  return %r : f32
}
