// The error blames toy.length, but the op at fault is made two patterns further down.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @length(%x: f32, %y: f32) -> f32 {
  %length = "toy.length"(%x, %y) : (f32, f32) -> f32
  return %length : f32
}
