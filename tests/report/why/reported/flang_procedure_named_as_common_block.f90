! REPORT: https://github.com/llvm/llvm-project/issues/122822
! COMMAND: flang -c %s -o /dev/null
! CAUSE: A common block and an external procedure have the same name. External name conversion gives both the fir.global and the func.func the symbol tally_, and the verifier finds it defined twice.
! MENTIONS: A note on fir.global @tally_
! AT: subroutine tally()
subroutine drive()
  real :: total
  common /tally/ total
  interface
    subroutine tally()
    end subroutine
  end interface
  call tally()
  print *, total
end subroutine
