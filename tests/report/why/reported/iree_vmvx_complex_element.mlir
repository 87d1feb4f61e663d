// REPORT: https://github.com/iree-org/iree/issues/11002
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx -o /dev/null
// CAUSE: VMVX has no complex element support: reading the operand of stablehlo.real becomes a util.buffer.load of complex<f32>, which that op does not allow.
// MENTIONS: the first op that has it is stablehlo.real
// AT: %power =
func.func @in_phase(%signal: tensor<10xcomplex<f32>>) -> tensor<10xf32> {
  %re = stablehlo.real %signal : (tensor<10xcomplex<f32>>) -> tensor<10xf32>
  %power = stablehlo.multiply %re, %re : tensor<10xf32>
  return %power : tensor<10xf32>
}
