// REPORT: https://github.com/llvm/torch-mlir/issues/3866
// COMMAND: torch-mlir-opt %s --convert-torch-to-tmtensor
// CAUSE: The axis is no constant.
// MENTIONS: ConvertAtenCumsumOp ; constant dim
// AT: aten.cumsum
func.func @running(%x: !torch.vtensor<[2,5],f32>, %axis: !torch.int) -> !torch.vtensor<[2,5],f32> {
  %none = torch.constant.none
  %y = torch.aten.cumsum %x, %axis, %none : !torch.vtensor<[2,5],f32>, !torch.int, !torch.none -> !torch.vtensor<[2,5],f32>
  return %y : !torch.vtensor<[2,5],f32>
}
