// REPORT: https://github.com/llvm/llvm-project/issues/159746
// COMMAND: sh -c 'mlir-opt %s --convert-to-emitc --reconcile-unrealized-casts | mlir-translate --mlir-to-cpp -o /dev/null'
// CAUSE: memref.alloc becomes a malloc that gives an !emitc.ptr, while the loads and stores of the same buffer expect an !emitc.array. The cast between the two never cancels and the C++ emitter cannot print it.
// MENTIONS: made it from memref.alloc ; made it from memref.store
// AT: memref.store %twice
func.func @double_first(%in: memref<6xf32>, %out: memref<6xf32>, %i: index) {
  %scratch = memref.alloc() : memref<6xf32>
  %x = memref.load %in[%i] : memref<6xf32>
  %twice = arith.addf %x, %x : f32
  memref.store %twice, %scratch[%i] : memref<6xf32>
  %y = memref.load %scratch[%i] : memref<6xf32>
  memref.store %y, %out[%i] : memref<6xf32>
  return
}
