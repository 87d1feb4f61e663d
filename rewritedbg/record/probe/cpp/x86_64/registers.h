// The words that the frames of a stack have in their registers.
#pragma once

#include <unwind.h>

namespace rewritedbg {

/// Of a frame that has made a call, only those that calls preserve are known.
template <typename Visit>
void forEachRegister(_Unwind_Context *frame, bool isInterrupted, const Visit &visit) {
  // By their DWARF numbers: rbx, r12 to r15 and rbp; then rdi, rsi, rdx, rcx and rax.
  for (int number : {3, 12, 13, 14, 15, 6})
    visit(_Unwind_GetGR(frame, number));
  if (isInterrupted)
    for (int number : {5, 4, 1, 2, 0})
      visit(_Unwind_GetGR(frame, number));
}

} // namespace rewritedbg
