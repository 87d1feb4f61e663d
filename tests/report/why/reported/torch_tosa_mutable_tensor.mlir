// REPORT: https://github.com/llvm/torch-mlir/issues/2096
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: The tensor lacks value semantics.
// MENTIONS: ranked tensor ; !torch.tensor<[],si64>
// AT: NumToTensor
func.func @wrap() -> !torch.tensor<[],si64> {
  %n = torch.constant.int 7
  %t = torch.prim.NumToTensor.Scalar %n : !torch.int -> !torch.tensor<[],si64>
  return %t : !torch.tensor<[],si64>
}
