! REPORT: https://github.com/llvm/llvm-project/issues/114035
! COMMAND: flang -c %s -o /dev/null --target=x86_64-pc-windows-msvc
! CAUSE: target-rewrite has no rule for passing a BIND(C) derived type by value on x86-64 Windows. It aborts on the signature of plot, the func.func that takes a point by value.
! MENTIONS: target-rewrite
! AT: subroutine plot(p)
subroutine draw(x, y)
  use iso_c_binding
  type, bind(c) :: point
    real(c_float) :: x, y
  end type
  interface
    subroutine plot(p) bind(c)
      import
      type(point), value :: p
    end subroutine
  end interface
  real :: x, y
  call plot(point(x, y))
end subroutine
