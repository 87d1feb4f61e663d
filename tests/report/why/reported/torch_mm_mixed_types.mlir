// REPORT: https://github.com/llvm/torch-mlir/issues/4266
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: The lowering of a matrix product to TOSA needs one element type for both operands.
// MENTIONS: torch.aten.mm ; bf16
// AT: torch.aten.mm
func.func @project(%x: !torch.vtensor<[2,8],f32>, %w: !torch.vtensor<[8,4],bf16>) -> !torch.vtensor<[2,4],f32> {
  %y = torch.aten.mm %x, %w : !torch.vtensor<[2,8],f32>, !torch.vtensor<[8,4],bf16> -> !torch.vtensor<[2,4],f32>
  return %y : !torch.vtensor<[2,4],f32>
}
