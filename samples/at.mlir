// One load, and the casts that carry a memref and an index from pass to pass.
// RUN: rewritedbg %s --finalize-memref-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @at(%m: memref<?xf64>, %i: index) -> f64 {
  %v = memref.load %m[%i] : memref<?xf64>
  return %v : f64
}
