// REPORT: https://github.com/llvm/torch-mlir/issues/4134
// COMMAND: mlir-opt %s -p 'builtin.module(func.func(convert-bufferization-to-memref))'
// CAUSE: The pass must run on the module, to add a helper function.
// MENTIONS: library function required
// AT: bufferization.dealloc
func.func @drop(%a: memref<4xf32>, %b: memref<4xf32>, %c: i1) {
  bufferization.dealloc (%a, %b : memref<4xf32>, memref<4xf32>) if (%c, %c)
  return
}
