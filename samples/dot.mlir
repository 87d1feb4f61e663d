// A dot product: a loop becomes blocks, and then everything becomes LLVM in one pass.
// RUN: rewritedbg %s --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @dot(%xs: memref<?xf32>, %ys: memref<?xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
    %x = memref.load %xs[%i] : memref<?xf32>
    %y = memref.load %ys[%i] : memref<?xf32>
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    scf.yield %next : f32
  }
  return %total : f32
}
