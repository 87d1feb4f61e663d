// REPORT: https://github.com/iree-org/iree/issues/19852
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The lowering of a convolution takes no dynamic spatial size.
// MENTIONS: stablehlo.convolution ; static shapes
// AT: stablehlo.convolution
func.func @blur(%x: tensor<1x?x?x2xf32>, %k: tensor<3x3x2x2xf32>) -> tensor<1x?x?x2xf32> {
  %y = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x?x?x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x?x?x2xf32>
  return %y : tensor<1x?x?x2xf32>
}
