// The loop becomes branches that no pass lowers, so the casts around them cannot cancel.
// RUN: rewritedbg %s --convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @power(%base: f64, %exponent: index) -> f64 {
  %zero = arith.constant 0 : index
  %step = arith.constant 1 : index
  %one = arith.constant 1.0 : f64
  %result = scf.for %i = %zero to %exponent step %step iter_args(%product = %one) -> f64 {
    %next = arith.mulf %product, %base : f64
    scf.yield %next : f64
  }
  return %result : f64
}
