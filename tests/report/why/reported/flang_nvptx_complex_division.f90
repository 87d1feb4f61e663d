! REPORT: https://github.com/llvm/llvm-project/issues/117632
! COMMAND: flang -c %s -o /dev/null -fopenmp --offload-arch=sm_80 -nogpulib
! CAUSE: The complex division becomes a fir.call of __divdc3, which returns complex<f64>. target-rewrite has no rule for complex results on NVPTX and aborts.
! MENTIONS: handle complex return types ; @__divdc3 ; named by fir.call
! AT: wave = wave / norm
subroutine normalise(wave, norm)
  complex(8) :: wave
  real(8) :: norm
  !$omp target map(tofrom: wave)
  wave = wave / norm
  !$omp end target
end subroutine
