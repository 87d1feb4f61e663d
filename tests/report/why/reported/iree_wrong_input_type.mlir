// REPORT: https://github.com/iree-org/iree/issues/13467
// COMMAND: iree-compile %s --iree-input-type=none --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: With this input type, no pass lowers StableHLO.
// MENTIONS: stablehlo.negate ; stablehlo dialect
// AT: stablehlo.negate
func.func @negated(%a: tensor<3xf32>) -> tensor<3xf32> {
  %n = stablehlo.negate %a : tensor<3xf32>
  return %n : tensor<3xf32>
}
