module argument_kinds
  implicit none
contains
  subroutine greet(name, times, scale, values)
    character(*), intent(in), optional :: name
    integer, value, optional :: times
    real, intent(in), optional :: scale
    real, intent(in), optional, contiguous :: values(:)
    if (present(name)) print *, 'hello ', name
    if (present(times)) print *, times
    if (present(scale)) print *, scale
    if (present(values)) print *, sum(values)
  end subroutine
  subroutine any_rank(a)
    real, intent(in) :: a(..)
    print *, rank(a), size(a), shape(a), lbound(a)
    select rank (a)
    rank (0)
      print *, 'scalar', a
    rank (1)
      print *, 'vector', a(1)
    rank (*)
      print *, 'assumed size'
    rank default
      print *, 'more'
    end select
  end subroutine
  subroutine any_rank_allocatable(a)
    real, allocatable, intent(inout) :: a(..)
    if (allocated(a)) call any_rank(a)
  end subroutine
  subroutine shaped(a, b, n)
    integer, intent(in) :: n
    real, intent(inout) :: a(0:, -1:)
    real, intent(in) :: b(n, *)
    real :: automatic(n, 2)
    automatic = b(:, 1:2)
    a(0, :) = a(1, :) + sum(automatic)
    call any_rank(a(:, 0))
  end subroutine
  elemental real function clipped(x, limit)
    real, intent(in) :: x
    real, intent(in), optional :: limit
    clipped = x
    if (present(limit)) clipped = min(x, limit)
  end function
end module
program arguments
  use argument_kinds
  implicit none
  real :: m(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  real, allocatable :: heap(:, :)
  call greet()
  call greet('you', 3, values=m(1, :))
  call any_rank(1.0)
  call any_rank(m)
  heap = m
  call any_rank_allocatable(heap)
  call shaped(m, heap, 2)
  print *, clipped(m, 5.0), clipped(m(2, :))
end program
