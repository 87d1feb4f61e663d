// REPORT: https://github.com/nod-ai/AMD-SHARK-ModelDev/issues/898
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: Compress with no axis is imported without flattening, so a later cast changes the rank.
// MENTIONS: tensor.cast ; onnx.Compress
// AT: onnx.Compress
func.func @keep(%x: !torch.vtensor<[?,1],i1>, %mask: !torch.vtensor<[1],i1>) -> !torch.vtensor<[1],i1> attributes {torch.onnx_meta.ir_version = 7 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.Compress"(%x, %mask) : (!torch.vtensor<[?,1],i1>, !torch.vtensor<[1],i1>) -> !torch.vtensor<[1],i1>
  return %y : !torch.vtensor<[1],i1>
}
