// REPORT: https://github.com/iree-org/iree/issues/20151
// COMMAND: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx1100 -o /dev/null
// CAUSE: stablehlo.convert becomes an arith.extf from f8E4M3FNUZ, a type that gfx1100 lacks; software emulation is off, so the ROCDL conversion rejects it.
// MENTIONS: arith.extf ; f8E4M3FNUZ
// AT: %wide =
func.func @dequantize(%weights: tensor<16x32xf8E4M3FNUZ>, %scale: tensor<16x32xf32>) -> tensor<16x32xf32> {
  %wide = stablehlo.convert %weights : (tensor<16x32xf8E4M3FNUZ>) -> tensor<16x32xf32>
  %y = stablehlo.multiply %wide, %scale : tensor<16x32xf32>
  return %y : tensor<16x32xf32>
}
