// REPORT: https://github.com/llvm/llvm-project/issues/52945
// COMMAND: sh -c 'mlir-opt %s --lower-affine --convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir'
// CAUSE: lower-affine runs before the pass that makes affine.apply.
// MENTIONS: convert-linalg-to-loops made it ; lower-affine has a pattern
// AT: linalg.conv_1d
func.func @blur(%x: memref<?xf32>, %k: memref<?xf32>, %y: memref<?xf32>) {
  linalg.conv_1d ins(%x, %k : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>)
  return
}
