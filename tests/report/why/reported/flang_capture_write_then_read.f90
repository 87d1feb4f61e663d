! REPORT: https://github.com/llvm/llvm-project/issues/198769
! COMMAND: flang -c %s -o /dev/null -fopenmp
! CAUSE: The capture block writes the variable and then reads it, so omp.atomic.capture holds omp.atomic.write followed by omp.atomic.read. Its verifier accepts only update-read, read-update and read-write; the pass that runs first is not at fault.
! MENTIONS: omp.atomic.capture
! AT: !$omp atomic capture
subroutine shift_slot(slots, seen)
  integer :: slots(4), seen
  !$omp atomic capture
  slots(3) = slots(4) + 7
  seen = slots(3)
  !$omp end atomic
end subroutine
