// REPORT: https://github.com/llvm/llvm-project/pull/85389
// COMMAND: mlir-opt %s --lower-affine --convert-arith-to-emitc --convert-scf-to-emitc --convert-func-to-emitc --convert-memref-to-emitc --reconcile-unrealized-casts
// CAUSE: The lowering to EmitC has nothing for memref.dealloc.
// MENTIONS: memref.dealloc ; no pattern
// AT: memref.dealloc
func.func @scratch(%x: f64) {
  %heap = memref.alloc() : memref<2x2xf64>
  affine.store %x, %heap[0, 1] : memref<2x2xf64>
  memref.dealloc %heap : memref<2x2xf64>
  return
}
