module interfaces
  implicit none
  enum, bind(c)
    enumerator :: red = 1, green, blue
  end enum
  interface
    module function label(colour) result(text)
      integer, intent(in) :: colour
      character(:), allocatable :: text
    end function
    function strlen(text) bind(c)
      use iso_c_binding
      character(kind=c_char), intent(in) :: text(*)
      integer(c_size_t) :: strlen
    end function
  end interface
end module
submodule (interfaces) bodies
contains
  module procedure label
    text = repeat('*', colour)
  end procedure
end submodule
program extensions
  use interfaces
  implicit none
  type :: entry
    integer :: count = 3
    real :: weights(2) = 0.5
    class(*), allocatable :: payload
  end type
  type(entry), save :: table(2, 50)
  real :: storage(4), overlay(2)
  pointer(address, overlay)
  character(5), external :: quoted
  integer :: i, sparse(1000)
  data sparse(1:900)/900*7/, sparse(901:)/100*0/
  !dir$ unroll 2
  do i = 1, 4
    storage(i) = i
  end do
  !dir$ ivdep
  do i = 1, 3
    storage(i) = storage(i) + storage(4)
  end do
  address = loc(storage(3))
  table(2, 7)%payload = 1.5d0
  print *, label(blue), strlen('four'//achar(0)), overlay, sum(sparse), sum(table%count)
  call through(quoted)
  call untyped(storage)
contains
  subroutine through(f)
    character(*), external :: f
    print *, f('abc')
  end subroutine
  subroutine untyped(anything)
    type(*), intent(in) :: anything(..)
    print *, size(anything), is_contiguous(anything)
  end subroutine
end program
character(*) function quoted(text)
  character(*) :: text
  quoted = '"'//text//'"'
end function
