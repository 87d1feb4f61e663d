// REPORT: https://github.com/llvm/torch-mlir/issues/1685
// COMMAND: torch-mlir-opt %s --torchdynamo-export-to-torch-backend-pipeline --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: One of the function's results is !torch.none, which no pass drops from a list of several results and which has no builtin type, so the check of the linalg backend contract rejects the func.func.
// MENTIONS: !torch.none
// AT: func.func @gradients
func.func @gradients(%g: !torch.vtensor<[4],f32>) -> (!torch.vtensor<[4],f32>, !torch.none) {
  %none = torch.constant.none
  %dx = torch.aten.neg %g : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  return %dx, %none : !torch.vtensor<[4],f32>, !torch.none
}
