// The atomic update is lowered, then rolled back because of an op in its body, with no error.
// RUN: rewritedbg %s --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @toggle(%flags: memref<8xi64>, %slot: index, %mask: i64) -> i64 {
  %before = memref.generic_atomic_rmw %flags[%slot] : memref<8xi64> {
  ^bb0(%bits: i64):
    %flipped = arith.xori %bits, %mask : i64
    memref.atomic_yield %flipped : i64
  }
  return %before : i64
}
