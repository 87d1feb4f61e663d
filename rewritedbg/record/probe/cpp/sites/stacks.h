// Reads the return addresses on the stack. The unwinder takes microseconds, so it is asked only
// for the size of each new frame, and a stack of known frames is read by those sizes alone.
#pragma once

#include "../support/containers.h"

#include <unwind.h>

namespace rewritedbg {

using Address = uintptr_t;

/// Where the function in hand has its return address.
#define RETURN_SLOT (static_cast<const Address *>(__builtin_frame_address(0)) + 1)

/// Innermost first. It needs no heap, so a signal handler may use it.
struct Stack {
  static constexpr size_t most = 96;

  Address items[most];
  size_t count = 0;

  Span<const Address> all() const { return {items, count}; }
};

struct StackFrame {
  /// Where the function that it called has its return `address`.
  const Address *slot;
  Address address;
  bool isInterrupted;
  _Unwind_Context *context;
};

/// Visits each frame, innermost first, for as long as that returns true.
template <typename Visit>
void unwind(const Visit &visit) {
  auto step = [](_Unwind_Context *frame, void *visit) {
    int isInterrupted = 0;
    Address address = _Unwind_GetIPInfo(frame, &isInterrupted);
    auto *slot = reinterpret_cast<const Address *>(_Unwind_GetCFA(frame)) - 1;
    bool goesOn = (*static_cast<const Visit *>(visit))({slot, address, !!isInterrupted, frame});
    return goesOn ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(step, const_cast<Visit *>(&visit));
}

class Stacks {
public:
  /// From one return slot up to another. A frame's size may vary, so the sizes are trusted only
  /// if they lead exactly there.
  bool read(const Address *first, const Address *base, Stack &stack) {
    return bySizes(first, base, stack) || (learn(first, base), bySizes(first, base, stack));
  }

private:
  bool bySizes(const Address *slot, const Address *base, Stack &stack) {
    for (stack.count = 0; slot < base;) {
      uint32_t *words = *slot ? sizes.find(*slot) : nullptr;
      if (!words)
        return false;
      if (stack.count < Stack::most)
        stack.items[stack.count++] = *slot;
      if (!*words)
        return true;
      slot += *words;
    }
    return slot == base;
  }

  __attribute__((noinline)) void learn(const Address *first, const Address *base) {
    const Address *inner = nullptr;
    unwind([&](const StackFrame &frame) {
      if (inner >= first && inner < frame.slot && *inner)
        sizes[*inner] = frame.slot - inner;
      return (inner = frame.slot) < base;
    });
    // A linker may have put an empty function's unwinding table in the place of this frame's.
    if (inner >= first && inner < base && *inner)
      sizes[*inner] = 0;
  }

  /// How many words lie between a return address and the next; 0 if a stack ends there.
  Map<Address, uint32_t> sizes;
};

} // namespace rewritedbg
