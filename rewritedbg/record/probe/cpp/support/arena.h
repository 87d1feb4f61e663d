// Memory for what the probe knows of the IR. It is kept out of the heap, where it would spread the
// tool's own ops apart.
#pragma once

#include "containers.h"

#include <new>
#include <sys/mman.h>

namespace rewritedbg {

class Arena {
public:
  /// Zeroed, and not yet constructed.
  template <typename Item>
  Item *allocate(size_t count = 1) {
    size_t bytes = count * sizeof(Item);
    next = (next + alignof(Item) - 1) & -alignof(Item);
    if (next + bytes > end)
      addSlab(bytes);
    return reinterpret_cast<Item *>(std::exchange(next, next + bytes));
  }

  void clear() {
    for (Span<char> slab : std::exchange(slabs, {}))
      munmap(slab.data, slab.size());
    next = end = 0;
  }

private:
  __attribute__((noinline)) void addSlab(size_t least) {
    size_t bytes = std::max(least, size_t(1) << (slabs.empty() ? 20 : 23));
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      __builtin_trap(); // The recording ends there, and the tool goes on.
    slabs.push_back({static_cast<char *>(memory), bytes});
    next = uintptr_t(memory), end = next + bytes;
  }

  std::vector<Span<char>> slabs;
  uintptr_t next = 0, end = 0;
};

} // namespace rewritedbg
