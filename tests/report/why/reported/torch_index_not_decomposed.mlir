// REPORT: https://github.com/llvm/torch-mlir/issues/4495
// COMMAND: torch-mlir-opt %s --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: Only the decomposed form of indexing has a lowering.
// MENTIONS: kept alive by torch.aten.index.Tensor ; no pattern
// AT: torch.aten.index.Tensor
func.func @pick(%x: !torch.vtensor<[?,8],f32>, %i: !torch.vtensor<[3],si64>) -> !torch.vtensor<[?,3],f32> {
  %none = torch.constant.none
  %l = torch.prim.ListConstruct %none, %i : (!torch.none, !torch.vtensor<[3],si64>) -> !torch.list<optional<vtensor>>
  %y = torch.aten.index.Tensor %x, %l : !torch.vtensor<[?,8],f32>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,3],f32>
  return %y : !torch.vtensor<[?,3],f32>
}
