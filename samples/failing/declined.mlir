// Two patterns are tried on a scaling by 6, and each has its reason to decline.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @scale(%x: i32) -> i32 {
  %eightfold = "toy.scale"(%x) {factor = 8} : (i32) -> i32
  %sixfold = "toy.scale"(%eightfold) {factor = 6} : (i32) -> i32
  return %sixfold : i32
}
