// REPORT: https://github.com/iree-org/iree/issues/19409
// COMMAND: iree-compile %s --iree-hal-target-device=vulkan -o /dev/null
// CAUSE: linalg.softmax has its read-only input as destination, so bufferization works in a whole-tensor temporary that is copied in and out beyond the workgroup loop. The distribution check rejects the store that copies it out; a tensor.empty destination compiles.
// MENTIONS: linalg.softmax ; by way of memref.copy, which iree-codegen-iree-comprehensive-bufferize made
// AT: linalg.softmax dimension
func.func @probabilities(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
