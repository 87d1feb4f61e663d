program intrinsics
  implicit none
  real :: x = 0.4, v(5) = [3., -1., 4., -1.5, 9.]
  real(8) :: y = 2.6d0, m(2, 2) = reshape([1, 2, 3, 4], [2, 2])
  integer :: i = 37, j = -5
  integer(8) :: k = 123456789012_8
  logical :: yes = .true.
  logical(8) :: no = .false.
  print *, sin(x), cos(y), tan(x), asin(x), acos(x), atan(y), atan2(x, 2.), sinh(x), cosh(y), tanh(x)
  print *, asinh(x), acosh(y), atanh(x), erf(x), erfc(y), gamma(y), log_gamma(x), hypot(x, 3.)
  print *, exp(x), log(y), log10(x), sqrt(y), abs(x), sign(x, -1.), bessel_j0(y), sind(x), cospi(y)
  print *, floor(y), ceiling(x), nint(y), aint(y), anint(x), int(y, 8), mod(y, 1d0), modulo(x, -.3)
  print *, abs(j), mod(i, j), modulo(i, j), max(i, j, 3), min(x, 0.), dim(i, j), sign(i, j), dprod(x, x)
  print *, iand(i, j), ior(i, 2), ieor(i, j), not(i), ishft(i, j), ishftc(i, 2), shifta(j, 1), btest(i, 2)
  print *, popcnt(k), poppar(i), leadz(i), trailz(k), ibits(k, 3, 9), merge(i, j, yes), bge(i, j)
  print *, exponent(y), fraction(x), scale(x, 3), spacing(x), nearest(x, 1.), isnan(x)
  print *, sum(v), product(v), maxval(v), minloc(v), count(v > 0), any(v < 0), dot_product(v, v), norm2(v)
  print *, matmul(m, transpose(m)), cshift(v, 2), eoshift(v, -1), spread(i, 1, 2), findloc(v, 4.)
  print *, yes .and. no, yes .neqv. no, logical(no, 1), transfer(x, i), real(k), real(y, 4)
  where (v < 0)
    v = 0
  elsewhere
    v = sqrt(v)
  end where
  print *, v, v([5, 1])
end program
