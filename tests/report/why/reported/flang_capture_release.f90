! REPORT: https://github.com/llvm/llvm-project/issues/199490
! COMMAND: flang -c %s -o /dev/null -fopenmp -fopenmp-version=50
! CAUSE: Translating the omp.atomic.capture of a real product builds a compare-and-exchange loop whose first load takes the construct's release ordering. LLVM's verifier forbids that ordering on a load.
! MENTIONS: omp.atomic.capture ; release
! AT: !$omp atomic capture release
subroutine deposit(balance, amount, before)
  real(8) :: balance, amount, before
  !$omp atomic capture release
  before = balance
  balance = balance * amount
  !$omp end atomic
end subroutine
