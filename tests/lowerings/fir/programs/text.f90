program text
  implicit none
  character(12) :: line, parts(3)
  character(kind=4, len=3) :: wide, wides(2)
  character(kind=2, len=2) :: half
  integer :: i
  line = '  Fortran'
  parts = [character(12) :: 'zeta', 'a "quoted"', 'back\slash']
  print *, trim(adjustl(line))//'!', len_trim(line), index(line, 'tr'), scan(line, 'aeiou')
  print *, repeat('ab', 3), verify(line, ' F'), parts(1) > parts(2), maxval(parts), reversed(trim(line))
  wide = 4_'x'//char(955, 4)
  wides = [4_'abc', wide]
  half = 2_'hi'
  line = wides(1)
  print *, ichar(wide(2:2)), ichar(half(2:2)), line
  call pieces(parts, 2)
  call wide_pieces(wides)
  do i = 1, 3
    select case (parts(i)(1:1))
    case ('a':'m')
      print *, 'early'
    case ('z')
      print *, 'last'
    end select
  end do
contains
  function reversed(s)
    character(*), intent(in) :: s
    character(len(s)) :: reversed
    integer :: j
    forall (j=1:len(s)) reversed(j:j) = s(len(s) - j + 1:len(s) - j + 1)
  end function
  subroutine pieces(all, n)
    character(*), intent(in) :: all(3)
    integer, intent(in) :: n
    character(n) :: short(n)
    short = all(2:3)
    print *, short, all(1:3:2)(n:n + 1), all(n)
  end subroutine
  subroutine wide_pieces(all)
    character(kind=4, len=*), intent(in) :: all(:)
    print *, ichar(all(2:1:-1)(1:1)), len(all(1:1))
  end subroutine
end program
