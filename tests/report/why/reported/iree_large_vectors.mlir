// REPORT: https://github.com/iree-org/iree/issues/20651
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The two reductions share a dispatch, a row is left untiled, and it is vectorized whole.
// MENTIONS: large vector sizes ; vector<20000xf32> ; vectoriz
// AT: 20000xf32
func.func @soft(%x: tensor<4x20000xf32>) -> tensor<4x20000xf32> {
  %e = tensor.empty() : tensor<4x20000xf32>
  %r = flow.dispatch.region -> (tensor<4x20000xf32>) {
    %a = linalg.softmax dimension(0) ins(%x : tensor<4x20000xf32>) outs(%e : tensor<4x20000xf32>) -> tensor<4x20000xf32>
    %b = linalg.softmax dimension(1) ins(%a : tensor<4x20000xf32>) outs(%e : tensor<4x20000xf32>) -> tensor<4x20000xf32>
    flow.return %b : tensor<4x20000xf32>
  }
  return %r : tensor<4x20000xf32>
}
