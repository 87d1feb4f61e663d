// REPORT: https://github.com/llvm/torch-mlir/issues/1491
// COMMAND: torch-mlir-opt %s --torch-function-to-torch-backend-pipeline
// CAUSE: The function returns a tuple of one tensor. torch-adjust-calling-conventions maps that type to a single tensor, and its materialization then treats the tuple value as a tensor and crashes; a tuple of two works.
// MENTIONS: torch-adjust-calling-conventions ; tuple
// AT: %single = torch.prim.TupleConstruct
func.func @wrapped(%x: !torch.tensor {torch.type_bound = !torch.vtensor<[4],f32>}) -> !torch.tuple<tensor> {
  %y = torch.aten.sigmoid %x : !torch.tensor -> !torch.tensor
  %single = torch.prim.TupleConstruct %y : !torch.tensor -> !torch.tuple<tensor>
  return %single : !torch.tuple<tensor>
}
