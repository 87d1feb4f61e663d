! REPORT: https://github.com/llvm/llvm-project/issues/144290
! COMMAND: flang %s -fopenmp -fopenmp-version=50 -c -o /dev/null
! CAUSE: The translation to LLVM IR lacks this clause.
! MENTIONS: omp.taskgroup ; task_reduction
! AT: omp taskgroup
subroutine gather(total, n)
  integer :: total, n
  !$omp taskgroup task_reduction(+:total)
  !$omp task in_reduction(+:total)
  total = total + n
  !$omp end task
  !$omp end taskgroup
end subroutine
