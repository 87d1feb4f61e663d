program powers
  implicit none
  integer(1) :: tiny = 3
  integer(2) :: short = -2
  integer :: n = 5
  integer(8) :: long = 7
  integer(16) :: huge_one = 11
  real :: x = 1.5
  real(8) :: y = 0.75d0
  real(10) :: extended = 2
  complex :: z = (1, 2)
  complex(8) :: w = (0.5d0, -1.5d0)
  print *, tiny**tiny, short**short, n**n, long**n, n**(-n), huge_one**3, 2**n
  print *, x**n, y**long, x**long, x**y, y**(-2), extended**n, x**tiny
  print *, z**2, z**n, w**long, z**z, w**y, z * w, z / z, w / (w + 1), -z, conjg(w)
  print *, abs(z), abs(w), sqrt(z), exp(w), log(z), sin(w), cos(z), aimag(w), real(z, 8)
  print *, z == w, z /= z, cmplx(n, x), int(w), cmplx(w, kind=4), z + x, w - n
end program
