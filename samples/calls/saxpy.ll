; An OpenCL kernel whose pointers get their pointees from their uses, and decorations from attributes.
declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func float @scaled(float %a, float %x) alwaysinline memory(none) {
  %product = fmul float %a, %x
  ret float %product
}

define spir_kernel void @saxpy(ptr addrspace(1) noalias align 4 %y,
                               ptr addrspace(1) readonly align 4 %x,
                               ptr addrspace(3) %unused, float %a) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %to = getelementptr inbounds float, ptr addrspace(1) %y, i64 %i
  %xi = load float, ptr addrspace(1) %from, align 4
  %yi = load float, ptr addrspace(1) %to, align 4
  %ax = call spir_func float @scaled(float %a, float %xi)
  %sum = fadd float %ax, %yi
  store float %sum, ptr addrspace(1) %to, align 4
  ret void
}
