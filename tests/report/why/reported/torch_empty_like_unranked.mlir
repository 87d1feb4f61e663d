// REPORT: https://github.com/llvm/torch-mlir/issues/1468
// COMMAND: torch-mlir-opt %s --torch-decompose-complex-ops --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: The size of an unranked tensor does not fold to a list.
// MENTIONS: ListConstruct ; fed by the result of torch.aten.size ; torch.aten.empty_like
// AT: torch.aten.empty_like
func.func @blank(%x: !torch.vtensor<*,f32>) -> !torch.vtensor<[2,5],f32> {
  %none = torch.constant.none
  %y = torch.aten.empty_like %x, %none, %none, %none, %none, %none : !torch.vtensor<*,f32>, !torch.none, !torch.none, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[2,5],f32>
  return %y : !torch.vtensor<[2,5],f32>
}
