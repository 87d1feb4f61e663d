module money
  implicit none
  type :: amount
    integer :: cents
  contains
    procedure :: put
    generic :: write (formatted) => put
  end type
contains
  subroutine put(self, unit, kind, sizes, status, message)
    class(amount), intent(in) :: self
    integer, intent(in) :: unit, sizes(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, '(i0,".",i2.2)', iostat=status) self%cents / 100, mod(self%cents, 100)
  end subroutine
end module
program input_output
  use money
  use iso_fortran_env, only: output_unit
  implicit none
  character(60) :: buffer, message
  integer :: unit, status, i, n, values(4)
  real :: x
  logical :: opened
  namelist /config/ n, x, values
  write (buffer, '(i4,f6.2)') 42, 3.25
  read (buffer, *) n, x
  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) (i * n, i=1, 4)
  rewind (unit)
  read (unit) values(4:1:-1)
  read (unit, iostat=status, end=10) i
  print *, 'not reached'
10 inquire (unit, opened=opened)
  close (unit)
  buffer = 'oops'
  read (buffer, '(i4)', iostat=status, iomsg=message) (values(i), i=1, 1)
  write (output_unit, '(l2,l2,es12.4)', advance='no') opened, status /= 0, x
  write (*, nml=config)
  print '(dt)', amount(1234)
end program
