// A heap buffer, lowered without rollback: every replacement takes effect at once.
// RUN: rewritedbg %s --convert-to-llvm=allow-pattern-rollback=false --reconcile-unrealized-casts
func.func @scratch(%n: index, %i: index, %x: f32) -> f32 {
  %buffer = memref.alloc(%n) : memref<?xf32>
  memref.store %x, %buffer[%i] : memref<?xf32>
  %y = memref.load %buffer[%i] : memref<?xf32>
  memref.dealloc %buffer : memref<?xf32>
  return %y : f32
}
