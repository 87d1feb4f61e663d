// REPORT: https://github.com/llvm/torch-mlir/issues/2052
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: TOSA's pooling has no dilation.
// MENTIONS: max_pool2d ; dilation
// AT: max_pool2d
func.func @pool(%x: !torch.vtensor<[1,2,9,9],f32>) -> !torch.vtensor<[1,2,3,3],f32> {
  %no = torch.constant.bool false
  %zero = torch.constant.int 0
  %two = torch.constant.int 2
  %three = torch.constant.int 3
  %size = torch.prim.ListConstruct %three, %three : (!torch.int, !torch.int) -> !torch.list<int>
  %step = torch.prim.ListConstruct %two, %two : (!torch.int, !torch.int) -> !torch.list<int>
  %pad = torch.prim.ListConstruct %zero, %zero : (!torch.int, !torch.int) -> !torch.list<int>
  %y = torch.aten.max_pool2d %x, %size, %step, %pad, %step, %no : !torch.vtensor<[1,2,9,9],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.bool -> !torch.vtensor<[1,2,3,3],f32>
  return %y : !torch.vtensor<[1,2,3,3],f32>
}
