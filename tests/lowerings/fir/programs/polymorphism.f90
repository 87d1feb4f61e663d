module shapes
  implicit none
  type, abstract :: shape
    character(6) :: name = 'shape'
  contains
    procedure(measure), deferred :: area
    procedure :: describe
    procedure, private :: larger
    generic :: operator(>) => larger
  end type
  abstract interface
    pure real function measure(self)
      import :: shape
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: square
    real :: side
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: frame
    real :: hole
  contains
    procedure :: area => frame_area
    final :: drop
  end type
  type :: holder
    class(shape), allocatable :: item
    procedure(measure), pointer, nopass :: how => null()
  end type
contains
  subroutine describe(self)
    class(shape), intent(in) :: self
    print *, self%name, self%area()
  end subroutine
  logical function larger(self, other)
    class(shape), intent(in) :: self, other
    larger = self%area() > other%area()
  end function
  pure real function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function
  pure real function frame_area(self)
    class(frame), intent(in) :: self
    frame_area = self%square%area() - self%hole**2
  end function
  subroutine drop(self)
    type(frame), intent(inout) :: self
    print *, 'dropped', self%hole
  end subroutine
  subroutine anything(x)
    class(*), intent(in) :: x(:)
    select type (x)
    type is (integer)
      print *, 'integers', x(2:)
    type is (character(*))
      print *, 'strings', x
    class is (square)
      print *, 'squares', x%side
    class default
      print *, 'other'
    end select
  end subroutine
end module
program polymorphism
  use shapes
  implicit none
  type(holder) :: held(2)
  class(square), allocatable, target :: row(:)
  class(shape), pointer :: one
  integer :: i
  allocate (held(1)%item, source=square('square', 3))
  held(2)%item = frame('frame', 4, 1)
  do i = 1, 2
    call held(i)%item%describe()
  end do
  allocate (row(3), source=square('row', 2))
  one => row(2)
  print *, held(2)%item > one, same_type_as(one, held(1)%item), extends_type_of(held(2)%item, row)
  call anything([1, 2, 3])
  call anything(['ab', 'cd'])
  call anything(row(1:3:2))
  call anything([1.0])
  deallocate (held(2)%item)
end program
