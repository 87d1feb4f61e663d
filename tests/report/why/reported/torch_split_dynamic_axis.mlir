// REPORT: https://github.com/llvm/torch-mlir/issues/4171
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: A split along a dynamic axis stays, so its list is no literal one.
// MENTIONS: ConvertAtenCatOp ; torch.aten.split.Tensor
// AT: torch.aten.cat
func.func @halves(%x: !torch.vtensor<[?,6],f32>) -> !torch.vtensor<[?,6],f32> {
  %size = torch.constant.int 4
  %axis = torch.constant.int 0
  %parts = torch.aten.split.Tensor %x, %size, %axis : !torch.vtensor<[?,6],f32>, !torch.int, !torch.int -> !torch.list<vtensor>
  %y = torch.aten.cat %parts, %axis : !torch.list<vtensor>, !torch.int -> !torch.vtensor<[?,6],f32>
  return %y : !torch.vtensor<[?,6],f32>
}
