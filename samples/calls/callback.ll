; A call through a function pointer, which an extension allows.
; RUN: rewritedbg opt %s --lower-spirv-calls --spirv-ext=+SPV_INTEL_function_pointers
define spir_func float @halve(float %x) "referenced-indirectly" {
  %half = fmul float %x, 0.5
  ret float %half
}

define spir_func void @update(ptr %change, ptr addrspace(1) %cell) {
  %old = load float, ptr addrspace(1) %cell, align 4
  %new = call spir_func float %change(float %old)
  store float %new, ptr addrspace(1) %cell, align 4
  ret void
}

define spir_kernel void @entry(ptr addrspace(1) %cell) {
  call spir_func void @update(ptr @halve, ptr addrspace(1) %cell)
  ret void
}
