! REPORT: https://github.com/llvm/llvm-project/issues/196068
! COMMAND: flang -c %s -o /dev/null -fopenmp
! CAUSE: An array element in LINEAR is not rejected, so omp.wsloop gets the whole array as its linear variable and keeps !fir.array<2xi32> in linear_var_types. Translation to LLVM IR crashes when it allocates a variable of this non-LLVM type.
! MENTIONS: in the translation to LLVM IR ; had in hand omp.wsloop
! AT: linear(cursor(1))
subroutine walk(cursor, v)
  integer :: cursor(2), v(40), k
  !$omp parallel do linear(cursor(1))
  do k = 1, 40
    v(k) = cursor(1)
  end do
end subroutine
