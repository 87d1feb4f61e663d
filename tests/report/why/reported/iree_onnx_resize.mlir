// REPORT: https://github.com/tenstorrent/tt-torch/issues/776
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: The import of Resize does not take the antialias attribute.
// MENTIONS: onnx.Resize ; antialias
// AT: onnx.Resize
func.func @unique(%x: !torch.vtensor<[1,4,8],f32>, %s: !torch.vtensor<[3],f32>) -> !torch.vtensor<[1,4,16],f32> attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 18 : si64} {
  %none = torch.constant.none
  %y = torch.operator "onnx.Resize"(%x, %none, %s) {torch.onnx.mode = "linear", torch.onnx.antialias = 1 : si64} : (!torch.vtensor<[1,4,8],f32>, !torch.none, !torch.vtensor<[3],f32>) -> !torch.vtensor<[1,4,16],f32>
  return %y : !torch.vtensor<[1,4,16],f32>
}
