// REPORT: https://github.com/nod-ai/AMD-SHARK-ModelDev/issues/813
// COMMAND: torch-mlir-opt %s --convert-torch-onnx-to-torch
// CAUSE: The shape operand of onnx.Expand has a dynamic length, so the pattern cannot tell how many sizes to read and declines; a shape of static length converts.
// MENTIONS: "onnx.Expand", OnnxCustomOpConversionPattern, declined
// AT: %r = torch.operator
func.func @tile(%row: !torch.vtensor<[5],f32>, %shape: !torch.vtensor<[?],si64>) -> !torch.vtensor<[?,5],f32> attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 19 : si64} {
  %e = torch.operator "onnx.Sqrt"(%row) : (!torch.vtensor<[5],f32>) -> !torch.vtensor<[5],f32>
  %r = torch.operator "onnx.Expand"(%e, %shape) : (!torch.vtensor<[5],f32>, !torch.vtensor<[?],si64>) -> !torch.vtensor<[?,5],f32>
  return %r : !torch.vtensor<[?,5],f32>
}
