// REPORT: https://github.com/llvm/llvm-project/issues/61304
// COMMAND: mlir-opt %s '--pass-pipeline=builtin.module(func.func(tosa-to-linalg))'
// CAUSE: The lowering needs a ranked result.
// MENTIONS: tosa.sub ; tensor<*xf32>
// AT: tosa.sub
func.func @shift(%x: tensor<6xf32>, %by: tensor<1xf32>) -> tensor<*xf32> {
  %y = tosa.sub %x, %by : (tensor<6xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
