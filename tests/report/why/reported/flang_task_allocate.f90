! REPORT: https://github.com/llvm/llvm-project/issues/61464
! COMMAND: flang %s -fopenmp -fopenmp-version=50 -c -o /dev/null
! CAUSE: The translation to LLVM IR lacks this clause.
! MENTIONS: omp.task ; allocate
! AT: omp task private
subroutine tally(n)
  use omp_lib
  integer :: n, own
  own = 0
  !$omp task private(own) allocate(own)
  own = n
  !$omp end task
end subroutine
