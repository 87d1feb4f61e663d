// REPORT: https://github.com/llvm/torch-mlir/issues/4018
// COMMAND: torch-mlir-opt %s --torch-adjust-calling-conventions
// CAUSE: torch-adjust-calling-conventions splits the returned tuple into two operands of func.return but leaves the tuple result in the signature when no argument has a torch.type_bound, so the verifier rejects the return.
// MENTIONS: built that func.return ; -> !torch.tuple<tensor, tensor>
// AT: return %t
func.func @both(%x: !torch.tensor) -> !torch.tuple<tensor, tensor> {
  %n = torch.aten.neg %x : !torch.tensor -> !torch.tensor
  %t = torch.prim.TupleConstruct %x, %n : !torch.tensor, !torch.tensor -> !torch.tuple<tensor, tensor>
  return %t : !torch.tuple<tensor, tensor>
}
