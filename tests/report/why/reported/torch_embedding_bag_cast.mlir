// REPORT: https://github.com/llvm/torch-mlir/issues/1611
// COMMAND: torch-mlir-opt %s --convert-torch-to-linalg
// CAUSE: The pattern makes an empty tensor for a result, and casts it to the declared size.
// MENTIONS: tensor.cast ; tensor<0xi64> ; torch.aten.embedding_bag
// AT: embedding_bag
func.func @bags(%table: !torch.vtensor<[9,2],f32>, %ids: !torch.vtensor<[6],si64>, %starts: !torch.vtensor<[3],si64>) -> !torch.vtensor<[3,2],f32> {
  %sum = torch.constant.int 0
  %no = torch.constant.bool false
  %none = torch.constant.none
  %r:4 = torch.aten.embedding_bag.padding_idx %table, %ids, %starts, %no, %sum, %no, %none, %no, %none : !torch.vtensor<[9,2],f32>, !torch.vtensor<[6],si64>, !torch.vtensor<[3],si64>, !torch.bool, !torch.int, !torch.bool, !torch.none, !torch.bool, !torch.none -> !torch.vtensor<[3,2],f32>, !torch.vtensor<[6],si64>, !torch.vtensor<[3],si64>, !torch.vtensor<[3],si64>
  return %r#0 : !torch.vtensor<[3,2],f32>
}
