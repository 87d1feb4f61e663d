// REPORT: https://github.com/iree-org/iree/issues/11888
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The pattern for a scatter builds one whose indices have the wrong rank.
// MENTIONS: ScatterOpConversion built ; stablehlo.scatter
// AT: stablehlo.scatter
func.func @put(%into: tensor<2x6x4xf32>, %at: tensor<3x2xi32>, %what: tensor<3x2x2xf32>) -> tensor<2x6x4xf32> {
  %r = "stablehlo.scatter"(%into, %at, %what) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1, 2], inserted_window_dims = [1], scatter_dims_to_operand_dims = [2, 1], index_vector_dim = 1>} : (tensor<2x6x4xf32>, tensor<3x2xi32>, tensor<3x2x2xf32>) -> tensor<2x6x4xf32>
  return %r : tensor<2x6x4xf32>
}
