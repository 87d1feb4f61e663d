// REPORT: https://github.com/iree-org/iree/issues/20165
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: math.log10 is not expanded for the CPU and becomes a call to log10f, which the embedded executable has no library for, so linking fails.
// MENTIONS: math.log10
// AT: %bels =
func.func @decibels(%power: tensor<24xf32>) -> tensor<24xf32> {
  %ten = arith.constant dense<10.0> : tensor<24xf32>
  %size = math.absf %power : tensor<24xf32>
  %bels = math.log10 %size : tensor<24xf32>
  %db = arith.mulf %bels, %ten : tensor<24xf32>
  return %db : tensor<24xf32>
}
