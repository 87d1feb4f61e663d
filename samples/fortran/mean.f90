! The mean of every other element, passed as a section to an assumed-shape argument.
program sections
  implicit none
  real :: readings(6) = [1, 2, 4, 8, 16, 32]
  print *, mean(readings(1:6:2))
contains
  real function mean(values)
    real, intent(in) :: values(:)
    integer :: i
    mean = 0
    do i = 1, size(values)
      mean = mean + values(i)
    end do
    mean = mean / size(values)
  end function
end program
