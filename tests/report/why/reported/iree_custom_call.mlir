// REPORT: https://github.com/tenstorrent/tt-xla/issues/441
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: Nothing lowers a call to this target.
// MENTIONS: stablehlo.custom_call ; lapack_sgetrf_ffi
// AT: custom_call
func.func @factor(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %y = stablehlo.custom_call @lapack_sgetrf_ffi(%x) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}
