program ieee
  use, intrinsic :: ieee_arithmetic
  implicit none
  real :: x, zero = 0
  real(2) :: half = 1.5
  logical :: raised
  x = ieee_value(x, ieee_positive_inf)
  print *, ieee_is_finite(x), ieee_is_nan(x - x), ieee_class(zero) == ieee_positive_zero
  call ieee_set_flag(ieee_divide_by_zero, .false.)
  x = 1 / zero
  call ieee_get_flag(ieee_divide_by_zero, raised)
  print *, raised, ieee_copy_sign(2., -x), ieee_fma(2., 3., zero), ieee_rint(zero + 2.5), half * half
  call ieee_set_flag(ieee_all, .false.)
end program
