// REPORT: https://github.com/iree-org/iree/issues/10859
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx -o /dev/null
// CAUSE: The VM has no tangent.
// MENTIONS: math.tan ; no pattern
// AT: math.tan
func.func @spread(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  %z = math.tan %y : tensor<?x?xf32>
  %w = math.cbrt %z : tensor<?x?xf32>
  return %w : tensor<?x?xf32>
}
