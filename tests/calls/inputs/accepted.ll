; odd widths, vectors and address spaces
define spir_kernel void @k(i1 %a, i7 %b, i24 %c, half %h, <3 x i1> %v, <16 x half> %w, ptr addrspace(5) %e, ptr addrspace(6) %f, ptr addrspace(7) %g) {
  ret void
}
; ----- extensions that change types --spirv-ext=+SPV_INTEL_usm_storage_classes,+SPV_INTEL_int4,+SPV_KHR_bfloat16
define void @f(i4 %a, i5 %b, bfloat %c, ptr addrspace(5) %e, ptr addrspace(6) %f) {
  ret void
}
; ----- integers of any width --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers
define i13 @f(i13 %a, i200 %b) {
  ret i13 %a
}
; ----- vectors of one element
define <1 x float> @f(<1 x float> %a, ptr %p) {
  %v = load <1 x i32>, ptr %p
  ret <1 x float> %a
}
; ----- structs of every kind
%packed = type <{ i8, i32 }>
%"class.ns::odd name" = type { ptr addrspace(1), [2 x [3 x half]], %packed }
%0 = type { i64 }
define void @f(ptr byval(%"class.ns::odd name") %a, ptr byval(%0) %0, { i8, { float } } %c, [2 x i32] %d) {
  ret void
}
; ----- aggregates that are stored, passed and returned
%pair = type { i32, float }
declare %pair @outside(%pair, [2 x i8])
define void @f(%pair %v, ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %g) {
  store %pair %v, ptr %a
  store %pair { i32 1, float 2.0 }, ptr %b
  %r = call %pair @outside(%pair %v, [2 x i8] c"a\00")
  store %pair %r, ptr %c
  %l = load %pair, ptr %d
  store %pair %l, ptr %e
  %i = insertvalue %pair poison, i32 1, 0
  store %pair %i, ptr %g
  ret void
}
; ----- an aggregate with a pointer in it
define void @f(ptr %p, ptr %out) {
  store float 0.0, ptr %p
  %a = insertvalue { ptr, i32 } poison, ptr %p, 0
  %b = insertvalue { ptr, i32 } %a, i32 1, 1
  store { ptr, i32 } %b, ptr %out
  ret void
}
; ----- linkage
define weak void @weak() { ret void }
define hidden void @hidden() { ret void }
define protected void @protected() { ret void }
define weak_odr void @weak_odr() { ret void }
define linkonce_odr void @once() { ret void }
define internal spir_kernel void @kernel() {
  call void @maybe()
  call void @0()
  ret void
}
define internal void @0() { ret void }
declare extern_weak void @maybe()
; ----- control bits --spirv-ext=+SPV_KHR_linkonce_odr,+SPV_EXT_optnone
define linkonce_odr void @once() noinline optnone { ret void }
define void @a() memory(argmem: read) alwaysinline { ret void }
define void @b() memory(read, argmem: readwrite) { ret void }
define void @c() readnone noinline "memory"="write" { ret void }
define void @d() readonly "noinline" { ret void }
define void @e() memory(inaccessiblemem: write) { ret void }
; ----- a declaration with names, called from two functions
declare noundef range(i32 0, 9) i32 @outside(ptr noalias readonly align 8 captures(none) %named, ptr byref(i64) %result, i8 zeroext) memory(read)
define void @f(ptr %p, ptr %q) {
  call i32 @outside(ptr %p, ptr byref(i64) %q, i8 1)
  ret void
}
define void @g(ptr %p) {
  %r = tail call i32 @outside(ptr null, ptr byref(i64) %p, i8 1)
  ret void
}
; ----- a decoration that is given twice
define spir_kernel void @k(ptr addrspace(1) noalias align 4 %p) !spirv.ParameterDecorations !0 { ret void }
!0 = !{!1}
!1 = !{!2, !3, !4, !5}
!2 = !{i32 38, i32 4}
!3 = !{i32 44, i32 4}
!4 = !{i32 44, i32 8}
!5 = !{i32 38, i32 5}
; ----- variadic functions with a pointer slip through
declare i32 @log_line(ptr addrspace(2), ...)
declare i32 @printf(ptr addrspace(2), ...)
define void @f(ptr addrspace(2) %format, ptr addrspace(2) %other) {
  %a = call i32 (ptr addrspace(2), ...) @log_line(ptr addrspace(2) %format, i32 1, float 2.0)
  %b = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %other, i32 1)
  ret void
}
; ----- a defined function is no builtin, nor is an unknown one
define float @_Z4sqrtf(float %x) { ret float %x }
declare i32 @_Z3maxjj(i32, i32)
declare float @cos(float)
declare <2 x double> @_Z15convert_double2Dv2_i(<2 x i32>)
declare void @_Z4mineILi3EEvPU3AS1Dv4_tPU3AS3Kd(ptr addrspace(1), ptr addrspace(3))
define void @f(float %x, ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %a = call float @_Z4sqrtf(float %x)
  %b = call i32 @_Z3maxjj(i32 1, i32 2)
  %c = call float @cos(float %x)
  %d = call <2 x double> @_Z15convert_double2Dv2_i(<2 x i32> <i32 1, i32 2>)
  call void @_Z4mineILi3EEvPU3AS1Dv4_tPU3AS3Kd(ptr addrspace(1) %p, ptr addrspace(3) %q)
  ret void
}
; ----- typed pointers of old, and an image behind one
%opencl.image2d_ro_t = type opaque
declare i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)*)
define spir_kernel void @k(%opencl.image2d_ro_t addrspace(1)* %image, i32 addrspace(1)* nocapture %out, i8 addrspace(1)* %raw) {
  %w = call i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)* %image)
  store i32 %w, i32 addrspace(1)* %out
  %f = bitcast i8 addrspace(1)* %raw to float addrspace(1)*
  store float 1.0, float addrspace(1)* %f
  ret void
}
; ----- handles
define spir_kernel void @k(target("spirv.Image", void, 2, 0, 1, 0, 0, 0, 0) %a, target("spirv.Image", float, 5, 0, 0, 0, 0, 0, 2) %b, target("spirv.Pipe", 1) %p, target("spirv.Event") %e, target("spirv.Queue") %q, target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %s) !kernel_arg_access_qual !0 {
  ret void
}
!0 = !{!"write_only", !"read_only", !"write_only", !"none", !"none", !"none"}
; ----- the metadata of SPIR 1.2
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) { ret void }
!opencl.kernels = !{!0}
!0 = !{ptr @k, !1}
!1 = !{!"kernel_arg_type_qual", !"const volatile", !"volatile"}
; ----- shaders
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }
define internal void @later(ptr align 4 %p) { ret void }
define void @paint() "hlsl.shader"="pixel" { ret void }
; ----- intrinsics that become functions
define i32 @f(i32 %x, ptr %p, ptr %q, i8 %byte, i64 %n) {
  %a = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 3)
  %b = call i32 @llvm.bswap.i32(i32 %a)
  %c = call i32 @llvm.ctpop.i32(i32 %b)
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 %n, i1 true)
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  ret i32 %c
}
; ----- blocks out of order, and one that is never reached
declare void @first()
declare void @second()
declare void @never()
define void @f(ptr %p, i32 %n) {
  br label %early
late:
  store float 0.0, ptr %p
  call void @second()
  ret void
dead:
  store i16 0, ptr %p
  call void @never()
  br label %late
early:
  store i64 0, ptr %p
  call void @first()
  switch i32 %n, label %late [
    i32 1, label %early
  ]
}
; ----- globals, constant expressions, null and an alias as arguments
@table = addrspace(1) constant [4 x i16] [i16 1, i16 2, i16 3, i16 4]
@link = addrspace(1) global ptr addrspace(1) @table
@other_name = alias void (ptr addrspace(1), ptr addrspace(1), ptr addrspace(4), ptr addrspace(1), ptr), ptr @take
define void @f() {
  call void @other_name(ptr addrspace(1) @table, ptr addrspace(1) getelementptr inbounds nuw (i16, ptr addrspace(1) @table, i64 1), ptr addrspace(4) addrspacecast (ptr addrspace(1) @table to ptr addrspace(4)), ptr addrspace(1) @link, ptr null)
  ret void
}
define void @take(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(4) %c, ptr addrspace(1) %d, ptr %e) { ret void }
; ----- atomics and empty arrays
define void @f(ptr %a, ptr %b, ptr %c, ptr %d) {
  %x = cmpxchg ptr %a, i32 0, i32 1 seq_cst monotonic
  %y = atomicrmw volatile xchg ptr %b, i64 1 syncscope("workgroup") acquire
  %z = getelementptr [0 x float], ptr %c, i64 0, i64 3
  store [0 x i32] zeroinitializer, ptr %d
  ret void
}
; ----- function pointers --spirv-ext=+SPV_INTEL_function_pointers
@table = addrspace(1) constant [1 x ptr] [ptr @listed]
declare void @listed(i32)
declare float @passed(ptr)
define ptr @f(ptr %callback, ptr %data, ptr %slot) "referenced-indirectly" {
  store i16 0, ptr %data
  %r = call ptr %callback(ptr %data, ptr @passed)
  %g = load ptr, ptr %slot
  call void %g()
  %v = load float, ptr %r
  ret ptr %r
}
; ----- invoke, inline assembly and a call by another signature --spirv-ext=+SPV_INTEL_inline_assembly
declare i32 @risky(ptr)
declare i32 @personality(...)
define i32 @f(ptr %p) personality ptr null {
  call void asm sideeffect "nop (", ""()
  %r = invoke i32 @risky(ptr %p) to label %fine unwind label %caught
fine:
  %s = call i32 @risky(i32 1)
  ret i32 %r
caught:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  ret i32 0
}
; ----- names that need quotes
define void @"a b"(i32 %"x\22y", i32 %ptr, ptr %"\C3\A9") {
"the entry":
  %load = load i16, ptr %"\C3\A9"
  %w = zext nneg i16 %load to i32
  call void @"a b"(i32 %w, i32 %ptr, ptr %"\C3\A9")
  ret void
}
; ----- the address of a function, without the extension
@table = addrspace(1) constant [1 x ptr] [ptr @f]
define void @g(ptr %p) { ret void }
define void @f() {
  call void @g(ptr @f)
  ret void
}
; ----- types that llc lets through
define void @f({} %x, fp128 %y, <2 x ptr> %v, <5 x float> %w) { ret void }
; ----- an aggregate that is loaded through a cast
define void @f(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %a = addrspacecast ptr addrspace(1) %from to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(1) %to to ptr addrspace(4)
  %v = load { i32, i32 }, ptr addrspace(4) %a
  store { i32, i32 } %v, ptr addrspace(4) %b
  ret void
}
; ----- an intrinsic that LLVM does not know
declare i32 @llvm.vendor.magic(ptr, i32) nounwind
define void @f(ptr %p) {
  %r = call i32 @llvm.vendor.magic(ptr %p, i32 1)
  ret void
}
