// One memref argument becomes seven, and a wrapper packs them again for C.
// RUN: rewritedbg %s --convert-func-to-llvm --finalize-memref-to-llvm --reconcile-unrealized-casts
func.func private @report(f32)

func.func @diagonal(%matrix: memref<?x?xf32>, %i: index) attributes {llvm.emit_c_interface} {
  %v = memref.load %matrix[%i, %i] : memref<?x?xf32>
  call @report(%v) : (f32) -> ()
  return
}
