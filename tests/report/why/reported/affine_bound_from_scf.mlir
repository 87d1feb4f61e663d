// REPORT: https://github.com/llvm/llvm-project/issues/73288
// COMMAND: mlir-opt %s --convert-linalg-to-affine-loops
// CAUSE: The pattern bounds an affine.for by the counter of an scf.for.
// MENTIONS: LinalgRewritePattern<AffineForOp> built ; %i, an argument of scf.for
// AT: linalg.fill
func.func @fill(%v: f32, %n: index) {
  %z = arith.constant 0 : index
  %o = arith.constant 1 : index
  scf.for %i = %z to %n step %o {
    %m = memref.alloc(%i) : memref<?xf32>
    linalg.fill ins(%v : f32) outs(%m : memref<?xf32>)
  }
  return
}
