// Holds back the rewrites after a given number, so that a bad one can be found by bisection.
#pragma once

#include "hook.h"

namespace rewritedbg {

/// `rewrite` is a fold or a round of patterns. Those inside it count as part of it.
template <typename Function>
bool unlessHeldBack(Session *session, bool isOptional, const Function &rewrite) {
  if (!session->options.holds || session->isInRewrite || session->isSpared ||
      !(isOptional || session->options.holdsConversions))
    return rewrite();
  Spool::Counts &counts = session->out.counts;
  if (counts.rewrites >= session->options.mostRewrites)
    return false;
  Id stepsBefore = counts.steps;
  Setting inside(session->isInRewrite, true);
  if (!rewrite())
    return false;
  watch(session, [&] { ++counts.rewrites, counts.stepsBeforeRewrite = stepsBefore; });
  return true;
}

} // namespace rewritedbg
