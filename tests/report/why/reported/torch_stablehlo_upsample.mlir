// REPORT: https://github.com/llvm/torch-mlir/issues/2020
// COMMAND: torch-mlir-opt %s --torch-backend-to-stablehlo-backend-pipeline
// CAUSE: The lowering to StableHLO lacks this op.
// MENTIONS: upsample_nearest2d ; no pattern
// AT: upsample_nearest2d
func.func @grow(%x: !torch.vtensor<[1,2,3,3],f32>) -> !torch.vtensor<[1,2,9,9],f32> {
  %none = torch.constant.none
  %three = torch.constant.float 3.0
  %y = torch.aten.relu %x : !torch.vtensor<[1,2,3,3],f32> -> !torch.vtensor<[1,2,3,3],f32>
  %by = torch.prim.ListConstruct %three, %three : (!torch.float, !torch.float) -> !torch.list<float>
  %z = torch.aten.upsample_nearest2d.vec %y, %none, %by : !torch.vtensor<[1,2,3,3],f32>, !torch.none, !torch.list<float> -> !torch.vtensor<[1,2,9,9],f32>
  return %z : !torch.vtensor<[1,2,9,9],f32>
}
