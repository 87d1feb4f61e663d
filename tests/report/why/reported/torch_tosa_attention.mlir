// REPORT: https://github.com/llvm/torch-mlir/issues/4279
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: Attention was not decomposed, and has no pattern.
// MENTIONS: no pattern for torch.aten.scaled_dot_product_attention
// AT: scaled_dot
!t = !torch.vtensor<[1,2,4,8],f32>
func.func @attend(%q: !t, %k: !t, %v: !t) -> !t {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %drop = torch.constant.float 0.0
  %y = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %drop, %no, %none, %no : !t, !t, !t, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !t
  return %y : !t
}
