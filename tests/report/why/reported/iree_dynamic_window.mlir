// REPORT: https://github.com/tenstorrent/tt-xla/issues/783
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The shape is dynamic.
// MENTIONS: ReduceWindowOpOnTensorsGenericConversion declined ; tensor<?xf32>
// AT: reduce_window
func.func @prefix(%x: tensor<?xf32>, %z: tensor<f32>) -> tensor<?xf32> {
  %y = "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %s = stablehlo.multiply %a, %b : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }) {window_dimensions = array<i64: 3>} : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
