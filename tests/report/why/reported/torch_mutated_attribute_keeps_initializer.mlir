// REPORT: https://github.com/llvm/torch-mlir/issues/2469
// COMMAND: torch-mlir-opt %s --torchscript-module-to-torch-backend-pipeline
// CAUSE: torch.prim.SetAttr writes the attribute calls, so its global slot cannot be inlined and the module initializer remains, which the backend contract forbids.
// MENTIONS: @calls ; from torch.prim.SetAttr
// AT: %start =
torch.class_type @Counter {
  torch.attr private "calls" : !torch.int
  torch.method "forward", @forward
}
func.func private @forward(%self: !torch.nn.Module<"Counter">, %x: !torch.tensor {torch.type_bound = !torch.vtensor<[4],f32>}) -> !torch.tensor {
  %one = torch.constant.int 1
  %calls = torch.prim.GetAttr %self["calls"] : !torch.nn.Module<"Counter"> -> !torch.int
  %next = torch.aten.add.int %calls, %one : !torch.int, !torch.int -> !torch.int
  torch.prim.SetAttr %self["calls"] = %next : !torch.nn.Module<"Counter">, !torch.int
  %out = torch.aten.mul.Scalar %x, %next : !torch.tensor, !torch.int -> !torch.tensor
  return %out : !torch.tensor
}
%start = torch.constant.int 0
%root = torch.nn_module {
  torch.slot "calls", %start : !torch.int
} : !torch.nn.Module<"Counter">
