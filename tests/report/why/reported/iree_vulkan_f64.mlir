// REPORT: https://github.com/iree-org/iree/issues/8326
// COMMAND: iree-compile %s --iree-hal-target-device=vulkan --iree-input-demote-f64-to-f32=false -o /dev/null
// CAUSE: The target has no f64, and the constant does not fit an f32.
// MENTIONS: arith.constant ; f64
// AT: arith.constant
func.func @nudge(%x: tensor<8xf32>) -> tensor<8xf32> {
  %tiny = arith.constant 1.0e-05 : f64
  %e = tensor.empty() : tensor<8xf32>
  %y = linalg.map ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) (%a: f32, %o: f32) {
    %wide = arith.extf %a : f32 to f64
    %sum = arith.addf %wide, %tiny : f64
    %back = arith.truncf %sum : f64 to f32
    linalg.yield %back : f32
  }
  return %y : tensor<8xf32>
}
