; A struct goes by value, by byval and by sret, and each way has its own rule.
%Range = type { i32, i32 }

define spir_func i32 @length(%Range %range) {
  %first = extractvalue %Range %range, 0
  %last = extractvalue %Range %range, 1
  %length = sub i32 %last, %first
  ret i32 %length
}

declare spir_func void @widen(ptr sret(%Range) align 4 %wider, ptr byval(%Range) align 4 %range)

define spir_kernel void @entry(ptr byval(%Range) align 4 %given, ptr addrspace(1) %out) {
  %slot = alloca %Range, align 4
  call spir_func void @widen(ptr sret(%Range) align 4 %slot, ptr byval(%Range) align 4 %given)
  %wider = load %Range, ptr %slot, align 4
  %length = call spir_func i32 @length(%Range %wider)
  store i32 %length, ptr addrspace(1) %out, align 4
  ret void
}
