// REPORT: https://github.com/iree-org/iree/issues/18052
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: Nothing lowers a buffer that the host turns into a tensor.
// MENTIONS: bufferization.to_tensor ; no pattern
// AT: to_tensor
func.func @fresh(%x: tensor<16xf32>) -> tensor<16xf32> {
  %buffer = memref.alloc() : memref<16xf32>
  %t = bufferization.to_tensor %buffer restrict writable : memref<16xf32> to tensor<16xf32>
  %y = arith.addf %x, %t : tensor<16xf32>
  return %y : tensor<16xf32>
}
