// REPORT: https://github.com/iree-org/iree/issues/16515
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx -o /dev/null
// CAUSE: The iota becomes an arith.sitofp to f16, which the VM lacks.
// MENTIONS: arith.sitofp ; f16 ; stablehlo.iota
// AT: stablehlo.iota
func.func @ramp() -> tensor<3x5xf16> {
  %r = stablehlo.iota dim = 1 : tensor<3x5xf16>
  return %r : tensor<3x5xf16>
}
