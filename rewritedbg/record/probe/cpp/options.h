// What rewritedbg asks of a run. run.py writes it.
#pragma once

#include "mlir/driver.h"
#include "printing/declared.h"
#include "support/mapped_file.h"

#include <regex.h>

namespace rewritedbg {

struct Options {
  Options(std::string folder, unsigned process) : folder(folder), process(process) {
    MappedFile file(folder + "/options");
    Text rest = file.text;
    auto next = [&] { return std::string(takeUpTo('\0', rest)); };
    onlyPass = next(), onlyFunction = next(), keepsConstants = !next().empty();
    std::string most = next(), which = next();
    holds = most.empty() ? Nothing : which.empty() ? Optional : which == "named" ? Named : All;
    mostRewrites = atol(most.c_str());
    spared = " " + next() + " ";
    needs = next();
    std::string disabled = next();
    disables = !disabled.empty() && !regcomp(&names, disabled.c_str(), REG_EXTENDED | REG_NOSUB);
    stopPattern = next(), passesToStop = atol(next().c_str());
    attemptsToStop = atol(next().c_str()), stopper = atoi(next().c_str());
    declared.read(next());
  }

  bool isDisabled(const Pattern &pattern) const {
    return disables && !regexec(&names, std::string(pattern.name()).c_str(), 0, nullptr, 0);
  }

  /// Whether a pass's rewrites are neither counted nor held back.
  bool spares(Text pass) const {
    return holds && spared.find(" " + std::string(pass) + " ") != Text::npos;
  }

  const std::string folder;
  /// What rewritedbg knows this process by.
  const unsigned process;
  std::string onlyPass, onlyFunction;
  /// The functions without which nothing can be recorded, with blanks between.
  std::string needs;
  bool keepsConstants, disables;
  /// Which rewrites are held back after the first `mostRewrites` of them. Those of a conversion are
  /// not optional. The named are those of the patterns that would otherwise be disabled.
  enum { Nothing, Optional, All, Named } holds;
  uint32_t mostRewrites;
  /// They count down the passes, and then a pattern's attempts, to the one at which the process
  /// `stopper` wants to debug it.
  std::atomic<long> passesToStop, attemptsToStop;
  std::string stopPattern;
  int stopper;
  DeclaredOps declared;

private:
  regex_t names;
  std::string spared;
};

} // namespace rewritedbg
