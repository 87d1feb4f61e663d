// REPORT: https://github.com/llvm/torch-mlir/issues/2826
// COMMAND: torch-mlir-opt %s --torch-function-to-torch-backend-pipeline
// CAUSE: torch.prim.If yields non-value tensors, and torch-maximize-value-semantics cannot rewrite across its regions. The rank-erasing cast and copy of the argument therefore stay and break the backend contract; no transfer function is missing.
// MENTIONS: passes its value on to ; torch.prim.If
// AT: %erased =
func.func @maybe_square(%arg: !torch.vtensor<[8],f32>, %flag: !torch.bool) -> !torch.tensor {
  %erased = torch.tensor_static_info_cast %arg : !torch.vtensor<[8],f32> to !torch.vtensor
  %x = torch.copy.to_tensor %erased : !torch.tensor
  %picked = torch.prim.If %flag -> (!torch.tensor) {
    %square = torch.aten.mul.Tensor %x, %x : !torch.tensor, !torch.tensor -> !torch.tensor
    torch.prim.If.yield %square : !torch.tensor
  } else {
    torch.prim.If.yield %x : !torch.tensor
  }
  return %picked : !torch.tensor
}
