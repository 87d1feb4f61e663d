// Preloaded into every process of a run. It needs nothing of MLIR, so it is harmless in a shell
// or a linker. A process that turns out to use the right MLIR is started again with the probe.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool isLoaded(const char *library) { return dlopen(library, RTLD_LAZY | RTLD_NOLOAD); }

// The C library passes a constructor the program's arguments.
__attribute__((constructor)) static void admit(int, char **arguments) {
  const char *probe = getenv("REWRITEDBG_PROBE"), *mlir = getenv("REWRITEDBG_MLIR");
  const char *preloaded = getenv("LD_PRELOAD");
  if (!probe || !mlir || !preloaded)
    return;
  char *both;
  if (size_t length = strlen(probe); !strncmp(preloaded, probe, length) && preloaded[length]) {
    setenv("LD_PRELOAD", preloaded + length + 1, 1); // The children may have no MLIR.
  } else if (isLoaded(mlir) && asprintf(&both, "%s:%s", probe, preloaded) > 0) {
    setenv("LD_PRELOAD", both, 1);
    execv("/proc/self/exe", arguments);
  }
}
