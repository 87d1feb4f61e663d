// LLVM has no 2-D vectors, so each op is unrolled over an array of rows.
// RUN: rewritedbg %s --convert-math-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @lengths(%x: vector<2x4xf32>, %y: vector<2x4xf32>) -> vector<2x4xf32> {
  %xx = arith.mulf %x, %x : vector<2x4xf32>
  %squared = math.fma %y, %y, %xx : vector<2x4xf32>
  %length = math.sqrt %squared : vector<2x4xf32>
  return %length : vector<2x4xf32>
}
