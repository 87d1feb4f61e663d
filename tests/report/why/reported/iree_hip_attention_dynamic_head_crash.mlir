// REPORT: https://github.com/iree-org/iree/issues/23277
// COMMAND: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// CAUSE: The attention has a dynamic head dimension. Choosing its vector distribution in iree-llvmgpu-select-lowering-strategy dies with an arithmetic fault (SIGFPE); a static head size compiles.
// MENTIONS: had in hand iree_linalg_ext.online_attention
// AT: %o = torch.aten
func.func @attend(%q: !torch.vtensor<[1,2,64,?],f32>, %k: !torch.vtensor<[1,2,64,?],f32>, %v: !torch.vtensor<[1,2,64,?],f32>) -> !torch.vtensor<[1,2,64,?],f32> {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %dropout = torch.constant.float 0.0
  %o = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %dropout, %false, %none, %false : !torch.vtensor<[1,2,64,?],f32>, !torch.vtensor<[1,2,64,?],f32>, !torch.vtensor<[1,2,64,?],f32>, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,2,64,?],f32>
  return %o : !torch.vtensor<[1,2,64,?],f32>
}
