// Gets between the loaded files and the C library's functions that write, through the tables by
// which they call those.
#pragma once

#include "patching.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

// Each entry calls the observer, and then goes on to the real function, leaving no frame behind.
asm(R"(
  .pushsection .text
  .hidden rewritedbgDiversions
  .globl rewritedbgDiversions
  .balign 32
rewritedbgDiversions:
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  .balign 32
  push rewritedbgWriteObserver(%rip)
  call rewritedbgObserve
  pop %r11
  jmp *rewritedbgWriters+8*\n(%rip)
  .endr
  .popsection
)");

extern "C" {
__attribute__((visibility("hidden"))) void rewritedbgDiversions();
__attribute__((visibility("hidden"), used)) inline void (*rewritedbgWriteObserver)();
__attribute__((visibility("hidden"), used)) inline void *rewritedbgWriters[8];
}

namespace rewritedbg {

class Diverter {
public:
  /// `observer` is called before each write. This costs little if no file has been loaded since.
  static void divertWrites(void (*observer)()) {
    rewritedbgWriteObserver = observer;
    for (size_t index = 0; index < std::size(names); ++index)
      if (!rewritedbgWriters[index])
        rewritedbgWriters[index] = dlsym(RTLD_DEFAULT, names[index]);
    uint64_t loaded = filesLoaded;
    dl_iterate_phdr(
        [](dl_phdr_info *file, size_t, void *loaded) {
          if ((*static_cast<uint64_t *>(loaded) = file->dlpi_adds) == filesLoaded)
            return 1;
          return Diverter(*file).divert(), 0;
        },
        &loaded);
    filesLoaded = loaded;
  }

private:
  /// Those by which LLVM's streams, and the assertions of C and of C++, say their last words.
  static constexpr const char *names[std::size(rewritedbgWriters)] = {
      "write",   "__assert_fail", "fputs",    "fwrite",
      "fprintf", "__fprintf_chk", "vfprintf", "__vfprintf_chk"};
  static constexpr size_t entryBytes = 32;
  static inline uint64_t filesLoaded = 0;

  explicit Diverter(const dl_phdr_info &file) : file(file) {
    for (auto &part : Span<const Elf64_Phdr>{file.dlpi_phdr, file.dlpi_phnum})
      if (part.p_type == PT_DYNAMIC)
        dynamic = reinterpret_cast<const Elf64_Dyn *>(file.dlpi_addr + part.p_vaddr);
      else if (part.p_type == PT_GNU_RELRO)
        sealed = pageOf(file.dlpi_addr + part.p_vaddr),
        sealedEnd = pageOf(file.dlpi_addr + part.p_vaddr + part.p_memsz);
  }

  void divert() {
    auto relocations = [&](int table, int bytes) {
      return Span<const Elf64_Rela>{address<Elf64_Rela>(table), field(bytes) / sizeof(Elf64_Rela)};
    };
    auto *symbols = address<Elf64_Sym>(DT_SYMTAB);
    auto *strings = address<char>(DT_STRTAB);
    for (auto table : {relocations(DT_JMPREL, DT_PLTRELSZ),
                       relocations(DT_RELA, DT_RELASZ).from(field(DT_RELACOUNT))})
      for (const Elf64_Rela &each : table) {
        unsigned kind = ELF64_R_TYPE(each.r_info);
        if (kind != R_X86_64_JUMP_SLOT && kind != R_X86_64_GLOB_DAT)
          continue;
        const Elf64_Sym &symbol = symbols[ELF64_R_SYM(each.r_info)];
        for (size_t index = 0; !symbol.st_shndx && index < std::size(names); ++index)
          if (rewritedbgWriters[index] && !strcmp(strings + symbol.st_name, names[index]))
            store(file.dlpi_addr + each.r_offset,
                  uintptr_t(rewritedbgDiversions) + index * entryBytes);
      }
  }

  void store(uintptr_t slot, uintptr_t entry) {
    bool isSealed = slot >= sealed && slot < sealedEnd;
    void *page = reinterpret_cast<void *>(pageOf(slot));
    if (*reinterpret_cast<uintptr_t *>(slot) == entry ||
        (isSealed && mprotect(page, getpagesize(), PROT_READ | PROT_WRITE)))
      return;
    *reinterpret_cast<volatile uintptr_t *>(slot) = entry;
    if (isSealed)
      mprotect(page, getpagesize(), PROT_READ);
  }

  uint64_t field(int tag) const {
    for (const Elf64_Dyn *each = dynamic; each && each->d_tag; ++each)
      if (each->d_tag == tag)
        return each->d_un.d_val;
    return 0;
  }

  /// The loader has added the file's base to these, unless it could not write to them.
  template <typename Item>
  const Item *address(int tag) const {
    uintptr_t found = field(tag);
    return reinterpret_cast<const Item *>(found < file.dlpi_addr ? file.dlpi_addr + found : found);
  }

  static uintptr_t pageOf(uintptr_t address) { return address & -uintptr_t(getpagesize()); }

  const dl_phdr_info &file;
  const Elf64_Dyn *dynamic = nullptr;
  uintptr_t sealed = 0, sealedEnd = 0;
};

} // namespace rewritedbg
