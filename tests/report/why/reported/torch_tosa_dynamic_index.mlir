// REPORT: https://github.com/llvm/torch-mlir/pull/4176
// COMMAND: torch-mlir-opt %s --torch-backend-to-tosa-backend-pipeline
// CAUSE: The lowering to tosa.gather takes no dynamic shape.
// MENTIONS: Tensor_hacked_twin ; dynamic input shape
// AT: Tensor_hacked_twin
func.func @pick(%x: !torch.vtensor<[?,5],f32>, %rows: !torch.vtensor<[2],si64>) -> !torch.vtensor<[2,5],f32> {
  %list = torch.prim.ListConstruct %rows : (!torch.vtensor<[2],si64>) -> !torch.list<vtensor>
  %y = torch.aten.index.Tensor_hacked_twin %x, %list : !torch.vtensor<[?,5],f32>, !torch.list<vtensor> -> !torch.vtensor<[2,5],f32>
  return %y : !torch.vtensor<[2,5],f32>
}
