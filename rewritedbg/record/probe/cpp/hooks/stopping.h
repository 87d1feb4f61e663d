// Stops before one attempt until a debugger has attached. stop.py is the other side.
#pragma once

#include "hook.h"

#include <sys/prctl.h>

namespace rewritedbg {

/// For a breakpoint: the pattern that was stopped for has returned.
__attribute__((noinline)) inline void attemptEnded(bool applied) {
  asm volatile("" : : "r"(applied));
}

/// Called through this, it stays one function, with its argument where the ABI puts it.
inline void (*volatile endOfAttempt)(bool) = attemptEnded;

inline bool isTraced() {
  char status[4096] = "";
  int file = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
  const char *field = read(file, status, sizeof status - 1) > 0 ? strstr(status, "TracerPid:") : 0;
  close(file);
  return field && atoi(field + strlen("TracerPid:"));
}

/// A debugger halts the process as it attaches, so this returns only once it is told to continue.
inline void awaitDebugger(Session *session, const Pattern *pattern, Op *op) {
  const Options &options = session->options;
  Id site = 0;
  watch(session, [&] { site = session->tables.siteOf(*pattern); });
  // Where Yama allows only a process's ancestors to attach, this lets in what rewritedbg starts.
  prctl(PR_SET_PTRACER, options.stopper);
  std::string path = options.folder + "/stopped";
  if (FILE *file = fopen(path.c_str(), "wxe")) {
    fprintf(file, "%d %ld %zu %zu %u\n", getpid(), syscall(SYS_gettid), uintptr_t(op),
            uintptr_t(endOfAttempt), site);
    fclose(file);
    while (!isTraced())
      kill(options.stopper, 0) ? void(raise(SIGKILL)) : void(usleep(2000));
  }
}

/// Tries patterns. Only the attempts that are steps of the trace are counted.
template <typename Function>
bool untilStop(Session *session, Op *op, Attempts given, const Function &apply) {
  if (!session || !session->options.attemptsToStop)
    return apply(given);
  Options &options = session->options;
  bool hasStopped = false;
  auto beginning = [&](const Pattern *pattern) {
    Id stepsBefore = session->steps.count();
    bool applies = !given.canApply || given.canApply(pattern);
    if (session->steps.count() != stepsBefore && !options.passesToStop &&
        pattern->name() == options.stopPattern && !--options.attemptsToStop)
      hasStopped = true, awaitDebugger(session, pattern, op);
    return applies;
  };
  auto ending = [&](bool applied) {
    if (!std::exchange(hasStopped, false))
      return;
    if (!isTraced()) // The debugger has quit, and nobody wants the rest.
      raise(SIGKILL);
    endOfAttempt(applied);
  };
  auto failing = [&](const Pattern *pattern) {
    ending(false);
    if (given.onFailure)
      given.onFailure(pattern);
  };
  auto matching = [&](const Pattern *pattern) {
    ending(true);
    return !given.onSuccess || given.onSuccess(pattern);
  };
  return apply(Attempts::of(beginning, failing, matching));
}

} // namespace rewritedbg
