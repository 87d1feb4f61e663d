// REPORT: https://github.com/llvm/llvm-project/issues/134586
// COMMAND: sh -c 'mlir-opt %s --sparsifier | mlir-translate --mlir-to-llvmir'
// CAUSE: No pass of the sparsifier pipeline bufferizes or lowers linalg.pack. It stays on tensors and keeps bufferization.to_tensor ops alive, which mlir-translate meets first.
// MENTIONS: linalg.pack
// AT: %r = linalg.pack
func.func @tile(%a: tensor<8x4xf32>, %b: tensor<4x4x2xf32>) -> tensor<4x4x2xf32> {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<8x4xf32> -> tensor<4x4x2xf32>
  return %r : tensor<4x4x2xf32>
}
