// REPORT: https://github.com/llvm/torch-mlir/issues/4575
// COMMAND: torch-mlir-opt %s --torchdynamo-export-to-torch-backend-pipeline
// CAUSE: The importer did not know this operator, and no pass decomposes it.
// MENTIONS: torch.operator ; special_zeta
// AT: torch.operator
func.func @spread(%v: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %two = torch.constant.int 2
  %y = torch.operator "torch.aten.special_zeta.other_scalar"(%v, %two) : (!torch.vtensor<[4],f32>, !torch.int) -> !torch.vtensor<[4],f32>
  return %y : !torch.vtensor<[4],f32>
}
