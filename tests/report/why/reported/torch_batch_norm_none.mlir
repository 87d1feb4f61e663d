// REPORT: https://github.com/llvm/torch-mlir/issues/1085
// COMMAND: torch-mlir-opt %s --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: No pass of this pipeline decomposes the op, and none lowers it.
// MENTIONS: torch.aten.batch_norm ; never lowered
// AT: batch_norm
func.func @norm(%x: !torch.vtensor<[2,6],f32>, %mean: !torch.vtensor<[6],f32>) -> !torch.vtensor<[2,6],f32> {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %small = torch.constant.float 1.0e-03
  %y = torch.aten.batch_norm %x, %none, %none, %none, %mean, %no, %small, %small, %no : !torch.vtensor<[2,6],f32>, !torch.none, !torch.none, !torch.none, !torch.vtensor<[6],f32>, !torch.bool, !torch.float, !torch.float, !torch.bool -> !torch.vtensor<[2,6],f32>
  return %y : !torch.vtensor<[2,6],f32>
}
