module settings
  implicit none
  type :: point
    real :: x = 1, y = 2
    logical :: shown = .true.
    character(3) :: tag = 'abc'
  end type
  integer :: calls = 0
  integer, parameter :: primes(5) = [2, 3, 5, 7, 11]
  real(8) :: filled(4, 3) = 0.25d0
  logical :: flags(6) = .true.
  logical(1) :: mixed(3) = [.true., .false., .true.]
  complex :: roots(3) = (1, -1)
  complex(8) :: listed(2) = [(1d0, 2d0), (3d0, 4d0)]
  character(4) :: labels(3) = 'none', names(3) = ['ab', 'ab', 'cd']
  type(point) :: origin, corners(2, 2), zeros(3) = point(0, 0, .false., '')
  integer, allocatable :: history(:)
  integer, volatile :: flag = 4
  integer(2), bind(c, name='shared_with_c') :: shared = 7
  real :: uninitialised(10)
contains
  subroutine note(n)
    integer, intent(in) :: n
    integer, save :: total = 10
    calls = calls + 1
    total = total + n
    flag = flag + total
    if (.not. allocated(history)) allocate (history(0))
    history = [history, total]
  end subroutine
end module
program modules
  use settings
  implicit none
  integer :: i
  do i = 1, size(primes)
    call note(primes(i))
  end do
  corners(2, 1)%x = 9
  print *, calls, history, flag, shared, sum(filled), count(flags), mixed
  print *, roots, listed, labels, names, origin, corners%x, zeros(2)
end program
