// REPORT: https://github.com/llvm/torch-mlir/pull/4280
// COMMAND: torch-mlir-opt %s --torch-backend-to-linalg-on-tensors-backend-pipeline
// CAUSE: The linalg lowering of torch.aten.index.Tensor_hacked_twin compares each index with an i64 zero without widening it, so si32 indices give an arith.cmpi of i32 and i64.
// MENTIONS: torch.aten.index.Tensor_hacked_twin ; i32
// AT: %rows = torch.aten.index
func.func @pick(%table: !torch.vtensor<[9,4],f32>, %ids: !torch.vtensor<[3],si32>) -> !torch.vtensor<[3,4],f32> {
  %indices = torch.prim.ListConstruct %ids : (!torch.vtensor<[3],si32>) -> !torch.list<vtensor>
  %rows = torch.aten.index.Tensor_hacked_twin %table, %indices : !torch.vtensor<[9,4],f32>, !torch.list<vtensor> -> !torch.vtensor<[3,4],f32>
  %out = torch.aten.neg %rows : !torch.vtensor<[3,4],f32> -> !torch.vtensor<[3,4],f32>
  return %out : !torch.vtensor<[3,4],f32>
}
