// REPORT: https://github.com/llvm/torch-mlir/issues/1677
// COMMAND: torch-mlir-opt %s --torch-function-to-torch-backend-pipeline
// CAUSE: No shape can be inferred for the view, and the backend needs ranks.
// MENTIONS: torch.aten.view ; unknown rank ; transfer function
// AT: torch.aten.view
func.func @shaped(%t: !torch.vtensor<[12],f32>, %sizes: !torch.list<int>) -> !torch.vtensor {
  %r = torch.aten.view %t, %sizes : !torch.vtensor<[12],f32>, !torch.list<int> -> !torch.vtensor
  %y = torch.aten.tanh %r : !torch.vtensor -> !torch.vtensor
  return %y : !torch.vtensor
}
