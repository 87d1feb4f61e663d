// REPORT: https://github.com/llvm/llvm-project/issues/59928
// COMMAND: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'
// CAUSE: Quantized elements are not lowered.
// MENTIONS: PointwiseConverter ; !quant.uniform
// AT: tosa.clamp
!q = !quant.uniform<i8:f32, 0.5:3>
func.func @narrow(%x: tensor<4x!q>) -> tensor<4x!q> {
  %y = tosa.clamp %x {min_val = 0 : i8, max_val = 9 : i8} : (tensor<4x!q>) -> tensor<4x!q>
  return %y : tensor<4x!q>
}
