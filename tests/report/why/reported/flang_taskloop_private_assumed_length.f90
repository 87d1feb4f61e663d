! REPORT: https://github.com/llvm/llvm-project/issues/205479
! COMMAND: flang -c -fopenmp %s -o /dev/null
! CAUSE: The firstprivate assumed-length character is privatized as a (pointer, length) struct, not through a pointer. Translating omp.taskloop to LLVM IR crashes on that privatizer while it builds the task duplication function; a fixed length or a shared variable compiles.
! MENTIONS: had in hand omp.taskloop
! AT: taskloop firstprivate(label)
subroutine relabel(label, count)
  character(len=*) :: label
  integer :: count, k
  !$omp taskloop firstprivate(label)
  do k = 1, count
    call record(label, k)
  end do
end subroutine
