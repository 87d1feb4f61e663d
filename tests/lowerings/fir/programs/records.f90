program records
  use iso_c_binding
  implicit none
  type :: particle
    integer(1) :: charge
    real(8) :: position(3)
    character(5) :: name
    complex :: phase
  end type
  type :: cloud
    type(particle) :: members(4)
    integer, allocatable :: ids(:)
    real(10) :: mass = 1
  end type
  type, bind(c) :: pair
    integer(c_int) :: first
    real(c_double) :: second
  end type
  type :: sized(k)
    integer, kind :: k
    real(k) :: value
  end type
  type(cloud) :: a, b
  type(sized(8)) :: wide
  integer :: i
  do i = 1, 4
    a%members(i) = particle(i - 2, [i, 2 * i, 3 * i], 'p'//achar(48 + i), cmplx(i, -i))
  end do
  a%ids = [4, 5, 6]
  b = a
  b%ids(2) = 0
  wide%value = 3
  print *, a%ids, b%ids, b%members%position(2), b%members(2:4:2)%name(2:2)
  call show(a%members(::2))
  print *, swapped(pair(1, 2d0)), storage_size(a%members(1)), wide%value, a%members%phase%im
  associate (p => b%members(3)%position)
    p = p / 2
  end associate
  print *, b%members(3), transfer(pair(7, 0d0), 1)
contains
  subroutine show(some)
    type(particle), intent(in) :: some(:)
    print *, some%charge, some%position(3), some(2:1:-1)%name(1:2)
  end subroutine
  type(pair) function swapped(p) bind(c)
    type(pair), value :: p
    swapped = pair(int(p%second), real(p%first, 8))
  end function
end program
