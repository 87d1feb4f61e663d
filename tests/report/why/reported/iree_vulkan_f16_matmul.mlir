// REPORT: https://github.com/iree-org/iree/issues/22717
// COMMAND: iree-compile %s --iree-hal-target-device=vulkan -o /dev/null
// CAUSE: The default Vulkan target has no 16-bit floats, yet the f16 linalg.matmul is vectorized with vector.bitcast between f16 and 32-bit vectors. The SPIR-V conversion cannot legalize that cast; a target with f16 compiles.
// MENTIONS: vector.bitcast ; f16
// AT: %y =
func.func @project(%x: tensor<32x128xf16>, %w: tensor<128x64xf16>) -> tensor<32x64xf16> {
  %zero = arith.constant 0.0 : f16
  %empty = tensor.empty() : tensor<32x64xf16>
  %init = linalg.fill ins(%zero : f16) outs(%empty : tensor<32x64xf16>) -> tensor<32x64xf16>
  %y = linalg.matmul ins(%x, %w : tensor<32x128xf16>, tensor<128x64xf16>) outs(%init : tensor<32x64xf16>) -> tensor<32x64xf16>
  return %y : tensor<32x64xf16>
}
