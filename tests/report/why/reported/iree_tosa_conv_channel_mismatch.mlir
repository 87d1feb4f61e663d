// REPORT: https://github.com/iree-org/iree/issues/12040
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: tosa.conv2d has 12 input channels but weights for 3, as a grouped convolution would. The TOSA verifier lets it pass, and the plain linalg convolution made from it fails its shape check.
// MENTIONS: built that linalg.conv_2d_nhwc_hwcf while rewriting tosa.conv2d
// AT: %y =
func.func @grouped(%x: tensor<1x6x6x12xf32>, %w: tensor<8x3x3x3xf32>, %bias: tensor<8xf32>) -> tensor<1x4x4x8xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %y = "tosa.conv2d"(%x, %w, %bias, %zero, %zero) {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x6x6x12xf32>, tensor<8x3x3x3xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x8xf32>
  return %y : tensor<1x4x4x8xf32>
}
