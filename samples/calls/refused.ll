; An indirect call without its extension and a variadic call, both of which llc refuses.
declare spir_func i32 @sum(i32, ...)

define spir_func i32 @apply(ptr %callback, i32 %x) {
  %once = call spir_func i32 %callback(i32 %x)
  %total = call spir_func i32 (i32, ...) @sum(i32 2, i32 %x, i32 %once)
  ret i32 %total
}
