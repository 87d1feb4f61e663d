// REPORT: https://github.com/llvm/torch-mlir/issues/2156
// COMMAND: torch-mlir-opt %s --torch-function-to-torch-backend-pipeline
// CAUSE: torch.aten.copy_ writes into a slice of a slice. Only the inner slice is folded into an index put, which leaves an overwrite of a view that cannot get value semantics, so the buffer's rank is never refined. With one slice it passes.
// MENTIONS: torch-maximize-value-semantics, tried on torch.copy.to_tensor
// AT: %erased =
func.func @shift(%base: !torch.vtensor<[2,6],f32>, %ids: !torch.vtensor<[2,5],f32>) -> !torch.tensor {
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %end = torch.constant.int 9223372036854775807
  %no = torch.constant.bool false
  %erased = torch.tensor_static_info_cast %base : !torch.vtensor<[2,6],f32> to !torch.vtensor
  %buf = torch.copy.to_tensor %erased : !torch.tensor
  %rows = torch.aten.slice.Tensor %buf, %zero, %zero, %end, %one : !torch.tensor, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.tensor
  %tail = torch.aten.slice.Tensor %rows, %one, %one, %end, %one : !torch.tensor, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.tensor
  %src = torch.copy.to_tensor %ids : !torch.tensor<[2,5],f32>
  %written = torch.aten.copy_ %tail, %src, %no : !torch.tensor, !torch.tensor<[2,5],f32>, !torch.bool -> !torch.tensor
  return %buf : !torch.tensor
}
