! REPORT: https://github.com/llvm/llvm-project/issues/84088
! COMMAND: flang -c %s -o /dev/null --target=aarch64-linux-gnu
! CAUSE: The func.func returns a half-precision complex value. The AArch64 rules of target-rewrite have no way to return a complex of that precision, so the pass aborts as not yet implemented.
! MENTIONS: func.func ; target-rewrite
! AT: function turn(z)
function turn(z)
  complex(2) :: turn, z
  turn = z
end function
