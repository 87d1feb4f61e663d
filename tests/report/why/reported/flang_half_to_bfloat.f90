! REPORT: https://github.com/llvm/llvm-project/issues/220819
! COMMAND: flang -c %s -o /dev/null
! CAUSE: The assignment becomes a fir.convert from f16 to bf16, and its lowering refuses two float types of equal width. The cast that translation complains of is only what the refused conversion left behind.
! MENTIONS: ConvertOpConversion gave that error ; (f16) -> bf16
! AT: brain = half
subroutine narrow(half, brain)
  real(2), intent(in) :: half
  real(3), intent(out) :: brain
  brain = half
end subroutine
