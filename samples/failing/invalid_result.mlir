// The conversion succeeds, but a pattern has built an integer addition of floats.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @double(%x: f32) -> f32 {
  %twice = "toy.double"(%x) : (f32) -> f32
  return %twice : f32
}
