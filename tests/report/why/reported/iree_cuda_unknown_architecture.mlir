// REPORT: https://github.com/iree-org/iree/issues/21122
// COMMAND: iree-compile %s --iree-hal-target-device=cuda --iree-cuda-target=sm_90 -o /dev/null
// CAUSE: The compiler has no description of the CUDA architecture sm_90, so the executable target lacks GPU information and no lowering strategy can be selected. The input is fine: it compiles for sm_89.
// MENTIONS: has #hal.executable.target<"cuda"
// AT: stablehlo.multiply %x
func.func @square(%x: tensor<64xf32>) -> tensor<64xf32> {
  %r = stablehlo.multiply %x, %x : tensor<64xf32>
  return %r : tensor<64xf32>
}
