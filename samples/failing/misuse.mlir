// A pattern changes its op behind the rewriter's back, and then declines.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @difference(%a: i32, %b: i32) -> i32 {
  %d = "toy.sub"(%a, %b) : (i32, i32) -> i32
  return %d : i32
}
