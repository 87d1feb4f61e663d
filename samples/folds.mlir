// Ops that fold away, or fold in place, before any pattern sees them.
// RUN: rewritedbg %s --convert-arith-to-llvm --convert-func-to-llvm
func.func @folds(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %same = arith.addi %x, %zero : i32
  %answer = arith.muli %six, %seven : i32
  %scaled = arith.muli %seven, %same : i32
  %result = arith.addi %scaled, %answer : i32
  return %result : i32
}
