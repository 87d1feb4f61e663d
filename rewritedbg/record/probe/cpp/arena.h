// Memory for what the probe knows of the IR. It is kept out of the heap, where it would spread the
// tool's own ops apart, and on large pages, since most of the probe's time goes to reaching it.
#pragma once

#include "llvm/Support/Allocator.h"
#include <sys/mman.h>

namespace rewritedbg {

struct LargePages : llvm::AllocatorBase<LargePages> {
  static constexpr size_t size = 2 << 20;

  void *Allocate(size_t bytes, size_t) {
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      llvm::report_bad_alloc_error("rewritedbg's probe is out of memory");
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void Deallocate(const void *memory, size_t bytes, size_t) {
    munmap(const_cast<void *>(memory), bytes);
  }
};

using Arena = llvm::BumpPtrAllocatorImpl<LargePages, 4 * LargePages::size>;

} // namespace rewritedbg
