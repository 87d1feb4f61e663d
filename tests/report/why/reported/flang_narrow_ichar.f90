! REPORT: https://github.com/llvm/llvm-project/issues/107208
! COMMAND: flang -c %s -o /dev/null
! CAUSE: The front end widens an i32 to an i8.
! MENTIONS: arith.extui came with the IR
! AT: ichar
integer(1) function code(letter)
  character(kind=4, len=1), intent(in) :: letter
  code = ichar(letter, 1)
end function
