// Two passes lower index to integers of different widths, and the casts between them stay.
// RUN: rewritedbg %s --convert-arith-to-llvm=index-bitwidth=32 --convert-func-to-llvm --reconcile-unrealized-casts
func.func @distance(%from: index, %to: index) -> index {
  %length = arith.subi %to, %from : index
  return %length : index
}
