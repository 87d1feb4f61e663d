// Tells which file each address of the process lies in.
#pragma once

#include "../support/hashes.h"
#include "../trace/spool.h"
#include "stacks.h"

#include <link.h>

namespace rewritedbg {

class LoadedFiles {
public:
  /// Writes a notice for each file that is new.
  void tell(Spool &out) {
    auto visit = [&](const dl_phdr_info &file) {
      Range whole = {~Address(0), 0};
      for (const ElfW(Phdr) &part : Span<const ElfW(Phdr)>{file.dlpi_phdr, file.dlpi_phnum})
        if (Address start = file.dlpi_addr + part.p_vaddr; part.p_type == PT_LOAD) {
          whole = {std::min(whole.start, start), std::max(whole.end, start + part.p_memsz)};
          if (part.p_flags & PF_X)
            code.push_back({start, start + part.p_memsz});
        }
      if (whole.holds(Address(landmark)))
        own = whole;
      else if (!std::exchange(told[digest(file.dlpi_name) ^ whole.end], true))
        if (char *path = realpath(*file.dlpi_name ? file.dlpi_name : "/proc/self/exe", nullptr)) {
          Address bounds[] = {file.dlpi_addr, whole.start, whole.end};
          out.notice("file", Json{quoted(path)}, Span<const Address>{bounds, 3});
          free(path);
        }
    };
    bool isFirst = true;
    auto each = [&](const dl_phdr_info &file) {
      if (std::exchange(isFirst, false)) {
        if (std::exchange(loads, file.dlpi_adds) == file.dlpi_adds)
          return 1;
        code.clear();
      }
      return visit(file), 0;
    };
    Setting<int> keeping(errno, 0);
    dl_iterate_phdr([](dl_phdr_info *file, size_t,
                       void *visit) { return (*static_cast<decltype(each) *>(visit))(*file); },
                    &each);
  }

  bool isCode(Address address) const {
    return anyOf(code, [&](Range range) { return range.holds(address); });
  }

  bool isProbes(Address address) const { return own.holds(address); }

private:
  struct Range {
    Address start, end;

    bool holds(Address address) const { return address - start < end - start; }
  };

  static void landmark() {}

  std::vector<Range> code;
  Range own = {};
  Map<uint64_t, bool> told;
  unsigned long long loads = 0;
};

} // namespace rewritedbg
