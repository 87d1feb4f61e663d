program control
  implicit none
  integer :: i, j, total, offset, a(4, 4)
  integer(8) :: big
  total = 0
  offset = 100
  outer: do i = 1, 10
    do j = i, 1, -2
      if (j == 3) cycle outer
      if (i * j > 40) exit outer
      total = total + j
    end do
  end do outer
  do concurrent(i=1:4, j=1:4, i /= j) local(big)
    big = i
    a(i, j) = int(big) * j
  end do
  do concurrent(i=1:4) reduce(+:total)
    a(i, i) = 0
    total = total + i
  end do
  do big = -1, 12, 4
    select case (big)
    case (:0)
      print *, 'low'
    case (1:3, 5)
      print *, 'middle'
    case (11:)
      print *, 'high'
    case default
      print *, 'other'
    end select
  end do
  do while (total > 20)
    block
      integer :: scratch(total)
      scratch = 1
      total = sum(scratch) / 2
    end block
  end do
  select case (total > 3)
  case (.true.)
    print *, total, a, apply(shifted, 1), factorial(10)
  end select
  if (total < 0) error stop 'negative'
  stop
contains
  integer function shifted(n)
    integer, intent(in) :: n
    shifted = n + offset
  end function
  integer function apply(f, n)
    procedure(shifted) :: f
    integer, intent(in) :: n
    apply = f(f(n))
  end function
  recursive integer function factorial(n) result(r)
    integer, intent(in) :: n
    r = 1
    if (n > 1) r = n * factorial(n - 1)
  end function
end program
