// The probe: it runs inside an MLIR tool and writes what happens there as trace events.
// docs/probe.md says how its parts fit together.
//
// It is one translation unit, and needs none of MLIR's headers. The gate loads a copy of it for
// each MLIR in a process.

#include "hooks/attempts.h"
#include "hooks/diagnostics.h"
#include "hooks/passes.h"
#include "hooks/translation.h"
#include "hooks/trials.h"
#include "hooks/types.h"
#include "x86_64/patching.h"

using namespace rewritedbg;

static uintptr_t takeNumber(Text &rest) {
  return strtoull(std::string(takeUpTo(' ', rest)).c_str(), nullptr, 16);
}

static std::string takeBytes(Text &rest) {
  std::string bytes;
  for (Text hex = takeUpTo(' ', rest); hex.size() >= 2; hex.remove_prefix(2)) {
    Text pair = hex.substr(0, 2);
    bytes += char(takeNumber(pair));
  }
  return bytes;
}

#pragma GCC visibility push(default)

/// Takes in the functions of a file that was loaded at `base`. survey.py describes the plan.
extern "C" void rewritedbg_enter(uintptr_t base, const char *plan) {
  Patcher patcher;
  for (Text lines = plan; !lines.empty();) {
    Text line = takeUpTo('\n', lines);
    Symbol *symbol = Symbol::named(takeUpTo(' ', line));
    char *function = reinterpret_cast<char *>(base + takeNumber(line));
    Prologue prologue = {takeBytes(line), takeBytes(line), {}};
    while (!line.empty())
      prologue.distances.push_back(takeNumber(line));
    if (symbol && !symbol->address)
      symbol->address = symbol->use == Symbol::Called ? function
                        : symbol->use == Symbol::Replaced
                            ? patcher.replace(function, prologue, symbol->hook)
                            : patcher.precede(function, prologue, symbol->hook);
  }
  ++Symbol::files;
  driver.detect();
}

/// Records into a run's folder from now on, or with none, no longer.
extern "C" void rewritedbg_record(const char *folder, unsigned process, void (*unfit)(const char *),
                                  Trial::Exit *(*threadWord)()) {
  Trial::exitOfThread = threadWord;
  Guard::onFault = [] { Scope::dying(Death::Signal); };
  [[maybe_unused]] static int once =
      pthread_atfork(nullptr, nullptr, [] { Sessions::all().forked(), Trial::forked(); });
  Sessions::all().attach(folder ? new Options(folder, process) : nullptr, unfit);
}

#pragma GCC visibility pop
