! REPORT: https://github.com/llvm/llvm-project/issues/150865
! COMMAND: flang -c %s -o /dev/null
! CAUSE: The interface declares the C symbol malloc with two arguments. The fir.allocmem of the ALLOCATE statement is lowered to a one-argument call that reuses this declaration, so the llvm.call does not match its callee.
! MENTIONS: built that llvm.call while rewriting fir.allocmem ; names llvm.func @malloc
! AT: allocate(work
subroutine reserve(n, block)
  use iso_c_binding
  interface
    function tagged_alloc(bytes, tag) bind(c, name='malloc')
      import
      type(c_ptr) :: tagged_alloc
      integer(c_size_t), value :: bytes
      integer(c_int), value :: tag
    end function
  end interface
  integer :: n
  type(c_ptr) :: block
  real, allocatable :: work(:)
  block = tagged_alloc(64_c_size_t, 5)
  allocate(work(n))
  call fill(work)
end subroutine
