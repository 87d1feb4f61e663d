#pragma once

#include "containers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rewritedbg {

/// Empty for what is no regular file. A pipe is left unread.
struct MappedFile {
  explicit MappedFile(const std::string &path) {
    struct stat found;
    if (stat(path.c_str(), &found) || !S_ISREG(found.st_mode))
      return;
    int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (void *data = mmap(nullptr, found.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        data != MAP_FAILED)
      text = {static_cast<char *>(data), size_t(found.st_size)};
    close(file);
  }

  MappedFile(const MappedFile &) = delete;
  ~MappedFile() { munmap(const_cast<char *>(text.data()), text.size()); }

  Text text;
};

} // namespace rewritedbg
