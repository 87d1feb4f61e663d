! REPORT: https://github.com/llvm/llvm-project/issues/112567
! COMMAND: flang %s -fopenacc -c -o /dev/null
! CAUSE: The translation to LLVM IR lacks this op of the directive.
! MENTIONS: acc.private.recipe ; unsupported
! AT: acc parallel
subroutine double(a, n)
  integer :: n, i
  real :: a(n)
  !$acc parallel loop
  do i = 1, n
    a(i) = 2 * a(i)
  end do
end subroutine
