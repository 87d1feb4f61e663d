// A call that a signal handler can abandon. It costs a few pushes, where sigsetjmp is a system
// call.
#pragma once

#include <ucontext.h>

asm(R"(
  .pushsection .text
  .hidden rewritedbgTry, rewritedbgAbandoned, rewritedbgLeave
  .globl rewritedbgTry, rewritedbgAbandoned, rewritedbgLeave
rewritedbgTry:
  .cfi_startproc
  .irp name, rbx, rbp, r12, r13, r14, r15, rdx
  push %\name
  .cfi_adjust_cfa_offset 8
  .endr
  mov %rsp, (%rdx)
  call *%rsi
  mov $1, %eax
rewritedbgAbandoned:
  .irp name, rdx, r15, r14, r13, r12, rbp, rbx
  pop %\name
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
rewritedbgLeave:
  mov %rdi, %rsp
  xor %eax, %eax
  jmp rewritedbgAbandoned
  .popsection
)");

extern "C" {
/// Calls `function(argument)`, with `*rescue` set for `abandon`. Returns whether that came back.
__attribute__((visibility("hidden"))) bool
rewritedbgTry(const void *argument, void (*function)(const void *), void **rescue);
__attribute__((visibility("hidden"))) void rewritedbgAbandoned();
/// As `abandon`, from within the call.
__attribute__((visibility("hidden"), noreturn)) void rewritedbgLeave(void *rescue);
}

namespace rewritedbg {

inline void *instructionOf(void *interrupted) {
  return reinterpret_cast<void *>(
      static_cast<ucontext_t *>(interrupted)->uc_mcontext.gregs[REG_RIP]);
}

/// Makes a signal handler return to the end of `rewritedbgTry`.
inline void abandon(void *interrupted, void *rescue) {
  greg_t *registers = static_cast<ucontext_t *>(interrupted)->uc_mcontext.gregs;
  registers[REG_RSP] = greg_t(rescue);
  registers[REG_RIP] = greg_t(rewritedbgAbandoned);
  registers[REG_RAX] = 0;
}

} // namespace rewritedbg
