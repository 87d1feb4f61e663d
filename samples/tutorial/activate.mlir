// The input of docs/tutorial.md, for the pass in ExpandMath.cpp.
func.func @one(%x: f32) -> f32 {
  %y = math.tanh %x : f32
  return %y : f32
}

func.func @four(%xs: vector<4xf32>) -> vector<4xf32> {
  %ys = math.tanh %xs : vector<4xf32>
  return %ys : vector<4xf32>
}
