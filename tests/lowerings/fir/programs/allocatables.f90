program allocatables
  implicit none
  integer, allocatable :: counts(:), grid(:, :), moved(:)
  real(8), allocatable :: weight
  character(:), allocatable :: name, words(:)
  integer :: i, status
  allocate (counts(-2:3), grid(3, 0:4), stat=status)
  counts = [(i * i, i=-2, 3)]
  grid = reshape([(i, i=1, 15)], [3, 5])
  print *, status, lbound(counts), ubound(grid), sum(grid(2, :))
  counts = [counts, 99]
  call move_alloc(counts, moved)
  print *, allocated(counts), size(moved), moved
  weight = 2.5d0
  name = 'left'
  name = name//' and right'
  words = [character(6) :: 'one', 'three']
  print *, weight, name, len(name), words(2)(2:4), words(:)(1:2)
  print *, evens(9), grid(3:1:-1, 1:4:2)
  deallocate (grid, weight)
contains
  function evens(limit) result(found)
    integer, intent(in) :: limit
    integer, allocatable :: found(:)
    found = pack([(i, i=1, limit)], mod([(i, i=1, limit)], 2) == 0)
  end function
end program
