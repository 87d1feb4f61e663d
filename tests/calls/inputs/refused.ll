; an indirect call
define void @f(ptr %g) {
  call void %g() ; here
  ret void
}
; ----- a variadic call
declare void @g(i32, ...) ; here
define void @f() {
  call void (i32, ...) @g(i32 1, i32 2)
  ret void
}
; ----- a variadic definition
define void @f(...) { ret void } ; here
; ----- an unknown address space
define void @f(i32 %n,
               ptr addrspace(20) %p) { ; here
  ret void
}
; ----- a wide integer
define void @f(i256 %n) { ret void } ; here
; ----- an empty array
define void @f(ptr byval({ i32, [0 x i8] }) %p) { ret void } ; here
; ----- bfloat
define void @f(bfloat %x) { ret void } ; here
; ----- a cooperative matrix
define void @f(target("spirv.CooperativeMatrixKHR", i32, 3, 12, 12, 2) %m) { ret void } ; here
; ----- an unknown stage
define void @f() "hlsl.shader"="mesh" { ret void } ; here
; ----- a kernel after a shader
define void @f() "hlsl.shader"="vertex" { ret void }
define spir_kernel void @k() { ret void } ; here
; ----- an array of variable length
define void @f(i32 %n) {
  %a = alloca i32, i32 %n ; here
  ret void
}
; ----- a hidden declaration
declare hidden void @g()
define void @f() {
  call void @g() ; here
  ret void
}
; ----- a weak alias
@g = weak alias void (), ptr @f
define void @f() {
  call void @g() ; here
  ret void
}
; ----- an unknown handle
define void @f(target("spirv.Nothing") %x) { ret void } ; here
; ----- a token
define void @f() {
  %t = call token @llvm.call.preallocated.setup(i32 0) ; here
  ret void
}
; ----- a function that is available externally
define available_externally void @g() { ret void } ; here
; ----- an integer of 128 bits
define void @f(i100 %n) { ret void } ; here
