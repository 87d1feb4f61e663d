// REPORT: https://github.com/iree-org/iree/issues/13686
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: Only random floats are lowered.
// MENTIONS: RngUniformConversion ; FloatType
// AT: stablehlo.rng
func.func @dice(%low: tensor<i32>, %high: tensor<i32>) -> tensor<3xi32> {
  %shape = stablehlo.constant dense<3> : tensor<1xi64>
  %throws = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<3xi32>
  return %throws : tensor<3xi32>
}
