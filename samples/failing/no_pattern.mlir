// The whole toy dialect is illegal, but one of its ops has no pattern.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @difference(%a: i32, %b: i32) -> i32 {
  %sum = "toy.add"(%a, %b) : (i32, i32) -> i32
  %less = "toy.sub"(%sum, %b) : (i32, i32) -> i32
  return %less : i32
}
