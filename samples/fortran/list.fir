// A recursive derived type becomes a struct that holds a whole descriptor for its pointer component.
// RUN: rewritedbg %s --fir-to-llvm-ir

// type node; integer :: key; type(node), pointer :: next; end type
!node = !fir.type<_QMlistTnode{key:i32,next:!fir.box<!fir.ptr<!fir.type<_QMlistTnode>>>}>
!link = !fir.box<!fir.ptr<!node>>

// What the runtime is told of the type; flang would define it in the module's own file.
fir.global @_QMlistE.dt.node constant : i8

// allocate(new); new%key = key; new%next => head; head => new
func.func @push(%head: !fir.ref<!link>, %key: i32) {
  %new = fir.allocmem !node
  %key_at = fir.coordinate_of %new, key : (!fir.heap<!node>) -> !fir.ref<i32>
  fir.store %key to %key_at : !fir.ref<i32>
  %rest = fir.load %head : !fir.ref<!link>
  %next_at = fir.coordinate_of %new, next : (!fir.heap<!node>) -> !fir.ref<!link>
  fir.store %rest to %next_at : !fir.ref<!link>
  %link = fir.embox %new : (!fir.heap<!node>) -> !link
  fir.store %link to %head : !fir.ref<!link>
  return
}
