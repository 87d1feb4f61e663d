// REPORT: https://github.com/llvm/torch-mlir/issues/961
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: Softmax has to be decomposed first.
// MENTIONS: no pattern for torch.aten._softmax
// AT: torch.aten._softmax
func.func @scores(%q: !torch.vtensor<[2,4],f32>) -> !torch.vtensor<[2,4],f32> {
  %axis = torch.constant.int 0
  %no = torch.constant.bool false
  %y = torch.aten._softmax %q, %axis, %no : !torch.vtensor<[2,4],f32>, !torch.int, !torch.bool -> !torch.vtensor<[2,4],f32>
  return %y : !torch.vtensor<[2,4],f32>
}
