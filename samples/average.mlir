// Three arith ops and a function: the smallest whole lowering.
// RUN: rewritedbg %s --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @average(%a: i32, %b: i32) -> i32 {
  %two = arith.constant 2 : i32
  %sum = arith.addi %a, %b : i32
  %half = arith.divsi %sum, %two : i32
  return %half : i32
}
