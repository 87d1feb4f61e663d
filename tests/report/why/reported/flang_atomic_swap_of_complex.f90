! REPORT: https://github.com/llvm/llvm-project/issues/191317
! COMMAND: flang -c %s -o /dev/null -fopenmp
! CAUSE: The translation of an omp.atomic.capture that reads and then overwrites a complex value takes the scalar bit width of a two-float struct, which is zero. It emits atomics on i0, and the LLVM verifier rejects them.
! MENTIONS: omp.atomic.capture
! AT: !$omp atomic capture
subroutine trade(slot, fresh, stale)
  complex :: slot, fresh, stale
  !$omp atomic capture
  stale = slot
  slot = fresh
  !$omp end atomic
end subroutine
