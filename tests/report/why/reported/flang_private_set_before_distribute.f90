! REPORT: https://github.com/llvm/llvm-project/issues/176030
! COMMAND: flang -c %s -o /dev/null -fopenmp
! CAUSE: A private variable is assigned between teams and distribute, so omp.target gets no host_eval loop bounds. Its translation still treats the region as one loop with a trip count known on the host, and crashes on the missing bounds.
! MENTIONS: ends in llvm::OpenMPIRBuilder::calculateCanonicalLoopTripCount
! AT: private(gain)
subroutine ramp(u)
  real :: u(40), gain
  integer :: k
  !$omp target teams map(from: u) private(gain)
  gain = 1.5
  !$omp distribute parallel do
  do k = 1, 40
    u(k) = k
  end do
  !$omp end target teams
end subroutine
