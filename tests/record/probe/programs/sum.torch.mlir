func.func @sum(%t: !torch.vtensor<[4,4],f32>, %axis: !torch.int) -> !torch.vtensor<[4],f32> {
  %no = torch.constant.bool false
  %none = torch.constant.none
  %one = torch.constant.int 1
  %axes = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %r = torch.aten.sum.dim_IntList %t, %axes, %no, %none : !torch.vtensor<[4,4],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[4],f32>
  return %r : !torch.vtensor<[4],f32>
}
func.func @squash(%t: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %r = torch.aten.tanh %t : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  return %r : !torch.vtensor<[4],f32>
}
