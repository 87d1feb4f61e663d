// Preloaded into every process of a run. It tells rewritedbg of each file that the process loads,
// and does as it is told: for a file with MLIR in it, that is to load the probe. It needs only the
// C library, so it is harmless in a shell or a linker. admission.py describes what is said.

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace {

struct File {
  uintptr_t base;
  const char *name;
};

struct Files {
  File *items = nullptr;
  size_t count = 0;

  void add(File file) {
    if (auto *more = static_cast<File *>(realloc(items, (count + 1) * sizeof file)))
      (items = more)[count++] = file;
  }

  bool has(uintptr_t base) const {
    for (size_t index = 0; index < count; ++index)
      if (items[index].base == base)
        return true;
    return false;
  }
};

/// The run's folder; empty while nothing is recorded.
char folder[PATH_MAX];
Files atStart, entered;
constexpr unsigned mostProbes = 16;
void *probes[mostProbes];
unsigned probeCount;
/// The loader runs one file's initializers at a time, and loading the probe runs its own.
bool isAsking;
off_t inputPosition;

bool holds(const dl_phdr_info &file, uintptr_t address) {
  for (auto *part = file.dlpi_phdr; part < file.dlpi_phdr + file.dlpi_phnum; ++part)
    if (part->p_type == PT_LOAD && address - file.dlpi_addr - part->p_vaddr < part->p_memsz)
      return true;
  return false;
}

/// The files that are loaded, but for the gate's own; or only the one that has an address.
Files loadedFiles(const void *address = nullptr) {
  struct Search {
    uintptr_t address;
    Files found;
  } search = {uintptr_t(address), {}};
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *data) {
        auto &[address, found] = *static_cast<Search *>(data);
        if (address ? holds(*file, address) : !holds(*file, uintptr_t(folder)))
          found.add({file->dlpi_addr, file->dlpi_name});
        return 0;
      },
      &search);
  return search.found;
}

/// A socket's path must be short, so it is named through the folder's descriptor.
int connected() {
  int directory = open(folder, O_PATH | O_CLOEXEC),
      line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_un address = {AF_UNIX, ""};
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/admission", directory);
  if (connect(line, reinterpret_cast<sockaddr *>(&address), sizeof address))
    close(line), line = -1;
  close(directory);
  return line;
}

/// Words that each end with a zero byte.
struct Message {
  char *data = nullptr;
  size_t size = 0, taken = 0;

  ~Message() { free(data); }

  void add(const char *bytes, size_t count) {
    if (char *more = static_cast<char *>(realloc(data, size + count)))
      memcpy((data = more) + size, bytes, count), size += count;
  }

  void add(const char *word) { add(word, strlen(word) + 1); }

  void add(unsigned number) {
    char word[16];
    snprintf(word, sizeof word, "%u", number);
    add(word);
  }

  /// Null after the last.
  char *next() {
    char *end = taken < size ? static_cast<char *>(memchr(data + taken, 0, size - taken)) : nullptr;
    char *word = end ? data + taken : nullptr;
    taken = end ? end + 1 - data : size;
    return word;
  }

  /// Sends it, and takes the answer in its place. If rewritedbg is gone, that is empty.
  void exchange() {
    int line = connected();
    ssize_t done = 0;
    for (size_t sent = 0; sent < size; sent += done > 0 ? done : 0)
      if ((done = send(line, data + sent, size - sent, MSG_NOSIGNAL)) < 0 && errno != EINTR)
        break;
    shutdown(line, SHUT_WR);
    size = 0;
    for (char bytes[4096]; (done = recv(line, bytes, sizeof bytes, 0));)
      if (done > 0)
        add(bytes, done);
      else if (errno != EINTR)
        break;
    close(line);
  }
};

void ask(const char *what, const char *detail, Files files);

void unfit(const char *why) { ask("unfit", why, {}); }

/// A word for each thread, that all its probes share.
void *threadWord() {
  static thread_local void *word __attribute__((tls_model("initial-exec")));
  return &word;
}

void record(void *probe, unsigned process) {
  if (void *function = dlsym(probe, "rewritedbg_record"))
    reinterpret_cast<void (*)(const char *, unsigned, void (*)(const char *), void *(*)())>(
        function)(*folder ? folder : nullptr, process, unfit, threadWord);
}

void restart(Message &answer) {
  char *program = answer.next(),
       **arguments = static_cast<char **>(calloc(answer.size, sizeof(char *)));
  for (size_t count = 0; (arguments[count] = answer.next());)
    ++count;
  if (inputPosition >= 0)
    lseek(STDIN_FILENO, inputPosition, SEEK_SET);
  execv(program, arguments);
  free(arguments);
}

void ask(const char *what, const char *detail, Files files) {
  int earlierError = errno;
  Message message;
  message.add(what), message.add(detail), message.add(probeCount);
  for (size_t index = 0; index < files.count; ++index)
    message.add(!strcmp(what, "join") && entered.has(files.items[index].base)
                    ? "-"
                    : files.items[index].name);
  message.exchange();
  unsigned process = 0;
  while (char *order = message.next())
    if (!strcmp(order, "process")) {
      process = atoi(message.next());
    } else if (!strcmp(order, "resume")) {
      for (unsigned index = 0; index < probeCount; ++index)
        record(probes[index], process);
    } else if (!strcmp(order, "load")) {
      void *probe = dlopen(message.next(), RTLD_NOW | RTLD_LOCAL);
      if (!probe || probeCount == mostProbes) {
        unfit(probe ? "it has too many copies of MLIR" : dlerror());
        break;
      }
      record(probes[probeCount++] = probe, process);
    } else if (!strcmp(order, "enter") && probeCount) {
      File file = files.items[atoi(message.next())];
      entered.add(file);
      reinterpret_cast<void (*)(uintptr_t, const char *)>(
          dlsym(probes[probeCount - 1], "rewritedbg_enter"))(file.base, message.next());
    } else if (!strcmp(order, "restart")) {
      restart(message);
    }
  errno = earlierError;
}

void begin(const char *what, const char *run, size_t length) {
  snprintf(folder, sizeof folder, "%.*s", int(length), run);
  free(atStart.items);
  isAsking = true;
  ask(what, "", atStart = loadedFiles());
  isAsking = false;
}

/// lit and others hand on LD_PRELOAD and drop other variables, so the gate's own path names the
/// run.
__attribute__((constructor)) void start() {
  Dl_info self;
  const char *name = dladdr(folder, &self) ? strrchr(self.dli_fname, '/') : nullptr;
  inputPosition = lseek(STDIN_FILENO, 0, SEEK_CUR);
  if (name && !strcmp(name, "/preloaded-gate.so"))
    begin("start", self.dli_fname, name - self.dli_fname);
  errno = 0;
}

} // namespace

#pragma GCC visibility push(default)

/// The C library gives every file an initializer that calls this profiling hook if it exists. That
/// is after the file is relocated, and before any of its own code runs.
extern "C" void __gmon_start__() {
  if (!*folder || isAsking)
    return;
  Files files = loadedFiles(__builtin_return_address(0));
  if (files.count && !atStart.has(files.items[0].base)) {
    isAsking = true;
    ask("load", "", files);
    isAsking = false;
  }
  free(files.items);
}

/// AddressSanitizer's shared library refuses to start unless it is loaded first, or told this.
extern "C" const char *__asan_default_options() { return "verify_asan_link_order=0"; }

/// For a program that records itself. Returns false if it is being recorded already.
extern "C" bool rewritedbg_begin(const char *run) {
  if (*folder)
    return false;
  begin("join", run, strlen(run));
  return true;
}

extern "C" void rewritedbg_end() {
  *folder = 0;
  for (unsigned index = 0; index < probeCount; ++index)
    record(probes[index], 0);
}
