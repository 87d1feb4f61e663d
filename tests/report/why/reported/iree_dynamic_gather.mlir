// REPORT: https://github.com/iree-org/iree/issues/14913
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: Only a gather with static sizes is lowered.
// MENTIONS: stablehlo.dynamic_gather ; no pattern
// AT: dynamic_gather
func.func @rows(%table: tensor<9x5xf32>, %at: tensor<4xi64>, %sizes: tensor<2xi64>) -> tensor<4x?xf32> {
  %twice = stablehlo.add %table, %table : tensor<9x5xf32>
  %r = "stablehlo.dynamic_gather"(%twice, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<9x5xf32>, tensor<4xi64>, tensor<2xi64>) -> tensor<4x?xf32>
  return %r : tensor<4x?xf32>
}
