program pointers
  use iso_c_binding
  implicit none
  type :: tree
    integer :: key = 0
    type(tree), pointer :: left => null(), right => null()
  end type
  type(tree), pointer :: root => null()
  real, target, save :: table(12) = 1.5
  real, pointer :: matrix(:, :), column(:), through_c(:)
  real, pointer :: initial(:) => table(2:8:3)
  procedure(twice), pointer :: action
  integer :: i
  do i = 1, 7
    call insert(root, mod(i * 5, 7))
  end do
  call walk(root)
  table = [(real(i), i=1, 12)]
  matrix(0:2, 1:4) => table
  column => matrix(1, ::2)
  column = -column
  print *, table, associated(column), associated(column, table), initial
  column(5:) => table(3:6)
  call c_f_pointer(c_loc(table), through_c, [3])
  action => twice
  print *, lbound(column), through_c, action(21), is_contiguous(initial)
  nullify (column)
contains
  recursive subroutine insert(node, key)
    type(tree), pointer, intent(inout) :: node
    integer, value :: key
    if (.not. associated(node)) then
      allocate (node)
      node%key = key
    else if (key < node%key) then
      call insert(node%left, key)
    else
      call insert(node%right, key)
    end if
  end subroutine
  recursive subroutine walk(node)
    type(tree), intent(in) :: node
    if (associated(node%left)) call walk(node%left)
    print *, node%key
    if (associated(node%right)) call walk(node%right)
  end subroutine
  integer function twice(n)
    integer, intent(in) :: n
    twice = 2 * n
  end function
end program
