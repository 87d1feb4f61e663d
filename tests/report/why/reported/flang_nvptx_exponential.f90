! REPORT: https://github.com/llvm/llvm-project/issues/179347
! COMMAND: flang -fc1 -triple nvptx64-nvidia-cuda -target-cpu sm_80 -fopenmp -fopenmp-is-target-device -S %s -o /dev/null
! CAUSE: For NVPTX no pass turns math.exp into a libdevice call, so it becomes llvm.intr.exp. The NVPTX back end has neither an instruction nor a library call for that, and aborts in instruction selection.
! MENTIONS: math.exp
! AT: exp(-rate)
subroutine decay(level, rate)
  real :: level, rate
  !$omp declare target
  rate = 0.5 * rate
  level = level * exp(-rate)
end subroutine
