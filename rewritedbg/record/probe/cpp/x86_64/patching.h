// Gets between a function and all its callers, by putting a jump over its first instructions.
// x86_64.py has worked out how those instructions read once they are moved.
#pragma once

#include "../support/containers.h"

#include <sys/mman.h>

// Calls the observer whose address was pushed, with the arguments as they are, and keeps every
// register: a compiler may know which of them a small function leaves alone, and rely on that.
asm(R"(
  .pushsection .text
  .hidden rewritedbgObserve
  .globl rewritedbgObserve
rewritedbgObserve:
  .cfi_startproc
  .cfi_def_cfa_offset 24  # To an unwinder, the observed function's caller has called this.
  push %rbp
  .cfi_def_cfa_offset 32
  .cfi_offset rbp, -32
  mov %rsp, %rbp
  .cfi_def_cfa_register rbp
  .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  push %\name
  .endr
  sub $256, %rsp
  and $-16, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\n, 16*\n(%rsp)
  .endr
  call *16(%rbp)
  test %al, %al
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps 16*\n(%rsp), %xmm\n
  .endr
  lea -72(%rbp), %rsp
  .irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp
  pop %\name
  .endr
  .cfi_def_cfa rsp, 24
  ret
  .cfi_endproc
  .popsection
)");
extern "C" __attribute__((visibility("hidden"))) void rewritedbgObserve();

namespace rewritedbg {

struct Prologue {
  /// The function's first bytes, as its file has them.
  std::string bytes;
  /// The same instructions and a jump back, as if they stood at the function's own address.
  std::string moved;
  /// Where `moved` has a distance of 32 bits.
  std::vector<unsigned> distances;
};

/// Patches the functions of one file.
class Patcher {
public:
  ~Patcher() {
    if (!code || mprotect(code, codeBytes, PROT_READ | PROT_EXEC))
      return;
    for (auto [function, entry] : jumps)
      jump(function, entry);
  }

  /// Calls go to `hook` instead. Returns what now calls the function, or null if it cannot be done.
  void *replace(char *function, const Prologue &prologue, void *hook) {
    if (!begin(function, prologue))
      return nullptr;
    emit("\xff\x25\0\0\0\0"), emitWord(hook); // jmp *hook
    return emitMoved(function, prologue);
  }

  /// Calls go to `observer` first. If that returns true, the function returns 0 and does not run.
  void *precede(char *function, const Prologue &prologue, void *observer) {
    if (!begin(function, prologue))
      return nullptr;
    emit("\xff\x35\x10\0\0\0");   // push observer
    emit("\xff\x15\x12\0\0\0");   // call *rewritedbgObserve
    emit("\x48\x8d\x64\x24\x08"); // lea 8(%rsp), %rsp
    emit("\x74\x13\x31\xc0\xc3"); // jz moved; xor %eax, %eax; ret
    emitWord(observer), emitWord(reinterpret_cast<void *>(rewritedbgObserve));
    return emitMoved(function, prologue);
  }

private:
  static constexpr uintptr_t pageBytes = 4096, codeBytes = 4 * pageBytes, reach = 1 << 30;

  bool begin(char *function, const Prologue &prologue) {
    // Other bytes mean that a debugger or another probe is there, or that the file has changed.
    if (prologue.moved.empty() || Text(function, prologue.bytes.size()) != prologue.bytes ||
        anyOf(jumps, [&](auto &each) { return each.first == function; }))
      return false;
    if (!code)
      at = code = allocateNear(function);
    if (!code || !protect(function, PROT_WRITE) || !protect(function, 0))
      return false;
    at += -uintptr_t(at) % 16;
    jumps.push_back({function, at});
    return true;
  }

  /// Below the file if there is room, since a program's heap grows from above it.
  static char *allocateNear(char *function) {
    for (intptr_t direction : {-1, 1})
      for (uintptr_t gap = 1 << 20; gap < reach; gap += 1 << 20) {
        char *wanted = pageOf(function) + direction * intptr_t(gap);
        if (intptr_t(wanted) <= 0)
          break;
        void *given =
            mmap(wanted, codeBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (given == MAP_FAILED)
          return nullptr;
        if (uintptr_t(std::abs(static_cast<char *>(given) - function)) < reach)
          return static_cast<char *>(given);
        munmap(given, codeBytes);
      }
    return nullptr;
  }

  template <size_t N>
  void emit(const char (&bytes)[N]) {
    at = std::copy_n(bytes, N - 1, at);
  }

  void emitWord(void *word) { memcpy(std::exchange(at, at + sizeof word), &word, sizeof word); }

  char *emitMoved(char *function, const Prologue &prologue) {
    char *start = at;
    at = std::copy(prologue.moved.begin(), prologue.moved.end(), at);
    for (unsigned offset : prologue.distances) {
      int32_t distance;
      memcpy(&distance, start + offset, sizeof distance);
      distance += function - start;
      memcpy(start + offset, &distance, sizeof distance);
    }
    return start;
  }

  /// In one store, since another thread may be calling the function.
  static void jump(char *function, char *entry) {
    uint64_t word;
    memcpy(&word, function, sizeof word);
    word = word >> 40 << 40 | uint64_t(uint32_t(entry - (function + 5))) << 8 | 0xe9;
    protect(function, PROT_WRITE);
    memcpy(function, &word, sizeof word);
    protect(function, 0);
  }

  static char *pageOf(char *address) { return address - uintptr_t(address) % pageBytes; }

  static bool protect(char *function, int more) {
    char *page = pageOf(function);
    return !mprotect(page, function + 8 - page, PROT_READ | PROT_EXEC | more);
  }

  char *code = nullptr, *at = nullptr;
  std::vector<std::pair<char *, char *>> jumps;
};

} // namespace rewritedbg
