// REPORT: https://github.com/iree-org/iree/issues/12504
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic --iree-input-type=none -o /dev/null
// CAUSE: --iree-input-type=none skips the conversion of tm_tensor.scatter to LinalgExt. The op is never put in a dispatch and reaches iree-hal-conversion, which has no pattern for it.
// MENTIONS: no conversion so far could take any tm_tensor op
// AT: tm_tensor.scatter <
func.func @put(%u: tensor<3xf32>, %i: tensor<3x1xi32>, %o: tensor<8xf32>) -> tensor<8xf32> {
  %r = tm_tensor.scatter <{dimension_map = array<i64: 0>}> unique_indices(true) ins(%u, %i : tensor<3xf32>, tensor<3x1xi32>) outs(%o : tensor<8xf32>) {
  ^bb0(%new: f32, %old: f32):
    tm_tensor.yield %new : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
