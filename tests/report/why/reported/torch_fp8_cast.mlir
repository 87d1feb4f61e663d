// REPORT: https://github.com/llvm/torch-mlir/issues/3962
// COMMAND: torch-mlir-opt %s --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: The pattern extends one float to another of the same width.
// MENTIONS: arith.extf ; f8E5M2 ; torch.aten.to.dtype
// AT: torch.aten.to.dtype
func.func @recode(%x: !torch.vtensor<[5],f8E5M2>) -> !torch.vtensor<[5],f8E4M3FN> {
  %dtype = torch.constant.int 24
  %no = torch.constant.bool false
  %none = torch.constant.none
  %y = torch.aten.to.dtype %x, %dtype, %no, %no, %none : !torch.vtensor<[5],f8E5M2>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !torch.vtensor<[5],f8E4M3FN>
  return %y : !torch.vtensor<[5],f8E4M3FN>
}
