// REPORT: https://github.com/llvm/torch-mlir/pull/4749
// COMMAND: torch-mlir-opt %s --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: torch.aten.__and__.Tensor has no pattern in convert-torch-to-linalg and no decomposition, so it survives to the final type conversion.
// MENTIONS: convert-torch-to-linalg ; has no pattern for torch.aten.__and__.Tensor
// AT: torch.aten.__and__.Tensor
func.func @masks(%a: !torch.vtensor<[4,1],i1>, %b: !torch.vtensor<[1,6],i1>) -> !torch.vtensor<[4,6],i1> {
  %y = torch.aten.__and__.Tensor %a, %b : !torch.vtensor<[4,1],i1>, !torch.vtensor<[1,6],i1> -> !torch.vtensor<[4,6],i1>
  return %y : !torch.vtensor<[4,6],i1>
}
