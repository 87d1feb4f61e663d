// REPORT: https://github.com/iree-org/iree/issues/20710
// COMMAND: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-preprocessing-pass-pipeline='builtin.module(util.func(iree-preprocessing-make-single-dispatch))' -o /dev/null
// CAUSE: Forced into one dispatch with the convolution, the strided tensor.insert_slice is not tiled with its consumer. Its whole 2x63x63x256 result is allocated in workgroup memory, far over the 64 KiB limit.
// MENTIONS: fit memref.alloc ; memref<2x63x63x256xf32
// AT: %wide =
util.func public @grad(%g: tensor<2x32x32x256xf32>, %w: tensor<1x1x256x64xf32>) -> tensor<2x63x63x64xf32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : tensor<2x63x63x256xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%wide : tensor<2x63x63x256xf32>) -> tensor<2x63x63x256xf32>
  %spread = tensor.insert_slice %g into %zeros[0, 0, 0, 0] [2, 32, 32, 256] [1, 2, 2, 1] : tensor<2x32x32x256xf32> into tensor<2x63x63x256xf32>
  %e = tensor.empty() : tensor<2x63x63x64xf32>
  %acc = linalg.fill ins(%zero : f32) outs(%e : tensor<2x63x63x64xf32>) -> tensor<2x63x63x64xf32>
  %c = linalg.conv_2d_nhwc_hwcf ins(%spread, %w : tensor<2x63x63x256xf32>, tensor<1x1x256x64xf32>) outs(%acc : tensor<2x63x63x64xf32>) -> tensor<2x63x63x64xf32>
  util.return %c : tensor<2x63x63x64xf32>
}
