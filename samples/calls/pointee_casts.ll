; One buffer is passed to three functions that disagree on what it points to, so two calls need casts.
declare spir_func void @flush(ptr addrspace(1))

define spir_func i32 @bits(ptr addrspace(1) %word) {
  %value = load i32, ptr addrspace(1) %word, align 4
  ret i32 %value
}

define spir_kernel void @entry(ptr addrspace(1) %data) {
  store float 1.0, ptr addrspace(1) %data, align 4
  %raw = call spir_func i32 @bits(ptr addrspace(1) %data)
  call spir_func void @ignore(ptr addrspace(1) %data)
  call spir_func void @flush(ptr addrspace(1) %data)
  ret void
}

define spir_func void @ignore(ptr addrspace(1) %anything) {
  ret void
}
