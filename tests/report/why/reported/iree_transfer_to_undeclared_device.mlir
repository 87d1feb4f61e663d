// REPORT: https://github.com/iree-org/iree/issues/21084
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The flow.tensor.transfer sends a tensor to the promised device __device_1, but the command declares only one device. The promise is never resolved, and every stream op placed on it is rejected.
// MENTIONS: First, iree-hal-resolve-device-promises gave an error at flow.tensor.transfer
// AT: %c = arith.mulf
func.func @shards(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = arith.addf %x, %x : tensor<4xf32>
  %b = flow.tensor.transfer %a : tensor<4xf32> to #hal.device.promise<@__device_1>
  %c = arith.mulf %b, %b : tensor<4xf32>
  return %c : tensor<4xf32>
}
