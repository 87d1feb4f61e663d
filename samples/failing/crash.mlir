// A pattern takes an attribute for granted, and raises on the op that lacks it.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @bump(%x: i32) -> i32 {
  %by_two = "toy.increment"(%x) {by = 2} : (i32) -> i32
  %by_default = "toy.increment"(%by_two) : (i32) -> i32
  return %by_default : i32
}
